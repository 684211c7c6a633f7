"""Each pattern of fraud beside an innocent look-alike, on a vendor and accounts of their own."""

from datetime import datetime
from decimal import Decimal

from reconciler.demo import places
from reconciler.demo.layouts import Layout
from reconciler.demo.parties import Account, Call, Vendor
from reconciler.demo.pricing import Deck, Rate
from reconciler.demo.world import World, utc

# Area codes that no other call in the demo uses.
OWN_AREA, RURAL_AREA, BRIDGE_AREA = "860", "641", "919"
DIALLED_AREAS = ["313", "314", "414", "505", "804"]
# Numbers that Ofcom and Australia's ACMA set aside for fiction.
UK_PREMIUM, UK_LEEDS, UK_SHEFFIELD, AUSTRALIA = 449098790000, 441134960000, 441144960000, 61370100000


class Scene:
    def __init__(self, world: World) -> None:
        self.world = world
        self.days = world.calendar.days
        self.vendor = _vendor(world)
        self.accounts: dict[str, Account] = {}

    def call(self, name: str, at: datetime, callee: str | int, talk_s: int, ring_s: int | None = None) -> Decimal:
        """Places a call, bills it honestly, and returns its charge."""
        call = self._place(name, at, str(callee), talk_s, ring_s)
        return self.world.bill(call).charge if talk_s else Decimal(0)

    def ring_in(self, at: datetime, caller: int, line: int, talk_s: int = 0) -> None:
        call = self._place("reception", at, places.us_number(OWN_AREA, line), talk_s, ring_s=2)
        call.caller, call.direction = str(caller), "inbound"

    def expect(self, signal: str, subject: str, charges: list[Decimal]) -> None:
        self.world.key.finding(
            "fct_fraud_signals", signal=signal, subject=subject, exposed_amount=sum(charges), currency="USD"
        )

    def _place(self, name: str, at: datetime, callee: str, talk_s: int, ring_s: int | None) -> Call:
        number = places.us_number(OWN_AREA, 100 + len(self.accounts))
        account = self.accounts.setdefault(name, Account(name, self.world.switches["east"], [number]))
        return self.world.place_call(self.vendor, at=at, account=account, callee=callee, talk_s=talk_s, ring_s=ring_s)


def plant(world: World) -> None:
    scene = Scene(world)
    _revenue_share(scene)
    _wangiri(scene)
    _traffic_pumping(scene)
    _robocalls_and_lines(scene)
    _false_answers(scene)


def _vendor(world: World) -> Vendor:
    deck = Deck(world.calendar.first_deck_day)
    deck.add(Rate("1", "United States", Decimal("0.008")))
    deck.add(Rate(f"1{RURAL_AREA}", "United States IA rural", Decimal("0.09")))
    deck.add(Rate("44", "United Kingdom", Decimal("0.01")))
    deck.add(Rate("449", "United Kingdom premium", Decimal("1.45")))
    deck.add(Rate("61", "Australia", Decimal("0.02")))
    deck.add(Rate("336", "France mobile", Decimal("0.06")))
    vendor = world.vendors["tern"] = Vendor("tern", Layout(), (6, 6), 6, "up", decks=[deck])
    world.add_monthly_invoices(vendor)
    return vendor


def _stranger(n: int) -> str:
    return places.us_number(DIALLED_AREAS[n // 100 % len(DIALLED_AREAS)], 100 + n % 100)


def _revenue_share(scene: Scene) -> None:
    """A hacked phone system calls premium numbers across midnight. An importer and a family call abroad too."""
    random = scene.world.random
    charges = [
        scene.call("dentist", utc(scene.days[11], 22 + n / 6), UK_PREMIUM + n % 5, random.randint(1500, 2400))
        for n in range(24)
    ]
    scene.expect("irsf", "dentist", charges)
    for day in scene.world.calendar.working_days:
        for n in range(9):
            scene.call("importer", utc(day, 13 + n / 2), UK_LEEDS + n, random.randint(800, 1100))
    scene.call("family", utc(scene.days[5], 19), AUSTRALIA, 3 * 3600)


def _wangiri(scene: Scene) -> None:
    """One ring to each of forty numbers, and three people call back. A customer abroad tries three of ours."""
    caller = UK_PREMIUM + 700
    for n in range(40):
        scene.ring_in(utc(scene.days[7], 7 + n / 100), caller, 150 + n)
    charges = [scene.call(f"resident-{n}", utc(scene.days[7], 14 + n), caller, 240) for n in range(3)]
    scene.expect("wangiri", f"+{caller}", charges)
    for n in range(24):
        scene.ring_in(utc(scene.days[8], 6 + n / 3), UK_SHEFFIELD, 150 + n % 3)


def _traffic_pumping(scene: Scene) -> None:
    """Two expensive rural numbers are called all day. A conference puts as many minutes on one number."""
    random = scene.world.random
    charges = [
        scene.call("kiosk", utc(scene.days[8], 8 + n / 2), places.us_number(RURAL_AREA, 100 + n % 2), 3300 + 10 * n)
        for n in range(20)
    ]
    scene.expect("traffic_pumping", "kiosk", charges)
    for n in range(20):
        bridge = places.us_number(BRIDGE_AREA, 100)
        scene.call("head-office", utc(scene.days[7], 15.9 + n / 100), bridge, random.randint(3300, 3900))


def _robocalls_and_lines(scene: Scene) -> None:
    """A burst of robocalls, and a flat on fifteen lines. A call centre uses as many daily, and a fan redials."""
    random = scene.world.random
    charges = [
        scene.call(
            "prepaid", utc(scene.days[12], 17 + n / 500), _stranger(n), random.choice([0, 0, random.randint(2, 12)])
        )
        for n in range(160)
    ]
    scene.expect("robocall", "prepaid", charges)
    charges = [scene.call("flat", utc(scene.days[7], 9 + n / 300), _stranger(200 + n), 400 + 7 * n) for n in range(15)]
    scene.expect("concurrency", "flat", charges)
    for day in scene.world.calendar.working_days:
        for n in range(15):
            scene.call("call-centre", utc(day, 15 + n / 300), _stranger(300 + n), random.randint(300, 500))
    for n in range(120):
        scene.call("ticket-fan", utc(scene.days[6], 15 + n / 150), places.us_number(BRIDGE_AREA, 101), 0)


def _false_answers(scene: Scene) -> None:
    """The vendor answers every call to French mobiles at once, and callers soon give up. Its other routes are sound."""
    random = scene.world.random
    charges = [
        scene.call(
            f"traveller-{n % 20}", utc(scene.days[7], 12 + n / 8), 33639980000 + n, random.randint(8, 19), ring_s=1
        )
        for n in range(60)
    ]
    scene.world.key.finding(
        "fct_false_answer_routes", vendor="tern", destination="France mobile", exposed_amount=sum(charges)
    )
