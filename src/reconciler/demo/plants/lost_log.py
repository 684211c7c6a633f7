"""A log file that never arrived, and a phantom call in its hours, which therefore cannot be proved."""

from reconciler.demo.world import LOST_LOG_DAY, World, utc


def plant(world: World) -> None:
    account = world.accounts["helpdesk"]
    account.switch.lost_files.append(utc(LOST_LOG_DAY))
    call = world.imagine_call(world.vendors["heron"], at=utc(LOST_LOG_DAY, 5.5), account=account, talk_s=1260)
    record = world.bill(call)
    world.key.overcharge("phantom inside the log gap", record, "phantom_call", record.charge, "held")
