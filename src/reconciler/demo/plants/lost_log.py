"""A log file that never arrived, and a phantom call in its hours, which therefore cannot be proved."""

from reconciler.demo.world import LOST_LOG_DAY, World, utc


def plant(world: World) -> None:
    account = world.accounts["helpdesk"]
    account.switch.lost_files.append(utc(LOST_LOG_DAY))
    gap_from, gap_until = (utc(LOST_LOG_DAY, hour).replace(tzinfo=None) for hour in (0, account.switch.hours_per_file))
    world.key.finding("fct_feed_gaps", feed=account.switch.name, gap_from=gap_from, gap_until=gap_until)

    call = world.imagine_call(world.vendors["heron"], at=utc(LOST_LOG_DAY, 5.5), account=account, talk_s=1260)
    record = world.bill(call)
    world.key.overcharge("phantom inside the log gap", record, "phantom_call", record.charge, "held")
