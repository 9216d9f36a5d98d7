"""Six clean business tables, each obeying one rule of each kind, on columns of its own."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

Row = dict[str, str]


@dataclass(frozen=True)
class Ledger:
    """How to make a table's rows, and the columns that its rules are about."""

    make_row: Callable[[random.Random, int], Row]
    rows: int
    date_format: str
    unique: str
    arithmetic: tuple[str, ...]  # the result comes last
    order: tuple[str, str]
    date: str
    positive: str
    lookup: tuple[str, str, str]  # the first two decide the third


def _day(rng: random.Random, first_year: int, years: int) -> date:
    return date(first_year, 1, 1) + timedelta(rng.randrange(365 * years))


def _tariff(first: str, second: str, options: list[str]) -> str:
    """The same option whenever the same two keys meet."""
    return random.Random(f"{first}/{second}").choice(options)


def _person(rng: random.Random) -> str:
    given = [
        "Aiko",
        "Bruno",
        "Chloe",
        "Dev",
        "Esme",
        "Femi",
        "Gwen",
        "Hamid",
        "Ines",
        "Jack",
        "Lena",
        "Mateo",
    ]
    family = [
        "Abbott",
        "Baptiste",
        "Chen",
        "Duarte",
        "Eriksen",
        "Fofanah",
        "Gill",
        "Horvat",
        "Ito",
        "O'Neil",
        "Novak",
        "Reyes",
    ]
    return f"{rng.choice(given)} {rng.choice('ABCDEJLMRS')}. {rng.choice(family)}"


def payslip(rng: random.Random, number: int) -> Row:
    role = rng.choice(["Nurse", "Porter", "Technician", "Clerk", "Pharmacist", "Cook", "Midwife"])
    site = rng.choice(["Northgate", "Riverside", "St Anne's", "Hillview"])
    base, overtime, bonus = (
        rng.randint(180_000, 520_000),
        rng.randint(0, 60_000),
        rng.choice([0, 0, 5000, 12_500]),
    )
    start = _day(rng, 2023, 2)
    return {
        "payslip_no": str(70_001 + number),
        "employee": _person(rng),
        "hired": f"{_day(rng, 2001, 21):%d/%m/%Y}",
        "role": role,
        "site": site,
        "pay_band": _tariff(role, site, ["Band 2", "Band 3", "Band 4", "Band 5"]),
        "period_start": f"{start:%d/%m/%Y}",
        "period_end": f"{start + timedelta(rng.choice([6, 13, 27, 30])):%d/%m/%Y}",
        "leave_days": str(rng.randint(1, 28)),
        "base_pay": f"{base / 100:.2f}",
        "overtime": f"{overtime / 100:.2f}",
        "bonus": f"{bonus / 100:.2f}",
        "gross_pay": f"{(base + overtime + bonus) / 100:.2f}",
    }


def hotel_bill(rng: random.Random, number: int) -> Row:
    room = rng.choices(["Single", "Double", "Twin", "Family", "Suite"], [3, 6, 3, 2, 1])[0]
    channel = rng.choice(["Direct", "Agency", "Corporate", "Walk-in"])
    booked, nights, rate = _day(rng, 2024, 1), rng.randint(1, 14), rng.randint(59, 340)
    return {
        "confirmation": f"H{number * 7_919_377 % 16**7 + 16**7:X}",
        "guest": _person(rng),
        "guest_born": f"{_day(rng, 1945, 58):%-m/%-d/%Y}",
        "booked_on": f"{booked:%-m/%-d/%Y}",
        "check_in": f"{booked + timedelta(int(rng.expovariate(1 / 35))):%-m/%-d/%Y}",
        "room_type": room,
        "channel": channel,
        "board": _tariff(room, channel, ["Room only", "Breakfast", "Half board"]),
        "nights": str(nights),
        "nightly_rate": f"${rate:,.2f}",
        "room_charge": f"${nights * rate:,.2f}",
        "loyalty_points": str(int(rng.lognormvariate(6, 1.2)) + 1),
        "request": rng.choice(["", "", "", "Late arrival", "Cot, please", "High floor"]),
    }


def consignment(rng: random.Random, number: int) -> Row:
    ports = ["Rotterdam", "Hamburg", "Valencia", "Gdansk", "Piraeus", "Antwerp"]
    origin, mode = rng.choice(ports), rng.choice(["road", "rail", "barge"])
    loaded, tare, net = _day(rng, 2022, 3), rng.randint(2100, 3900), rng.randint(800, 24_000)
    return {
        "origin": origin,
        "mode": mode,
        "carrier": _tariff(origin, mode, ["Nordfracht", "TransEuro", "Blue Anchor", "Vega Cargo"]),
        "waybill": f"WB-{400_000 + 3 * number + rng.randrange(3)}",
        "loaded": f"{loaded:%Y-%m-%d}",
        "unloaded": f"{loaded + timedelta(rng.randint(1, 12)):%Y-%m-%d}",
        "gross_kg": str(net + tare),
        "tare_kg": str(tare),
        "net_kg": str(net),
        "distance_km": f"{rng.uniform(40, 2300):.1f}",
        "temperature_c": f"{rng.gauss(2, 12):.1f}",
        "licence_expires": f"{_day(rng, 2021, 8):%Y-%m-%d}",
    }


def power_bill(rng: random.Random, number: int) -> Row:
    plan, zone = (
        rng.choice(["Basis", "Öko", "Nacht", "Gewerbe"]),
        rng.choice(["Nord", "Süd", "Ost", "West", "Mitte"]),
    )
    issued, used, price = (
        _day(rng, 2023, 2),
        int(rng.lognormvariate(5.6, 0.6)),
        rng.randint(2400, 4200) / 10_000,
    )
    row = {
        "Rechnung": f"{2_300_000 + number:09}",
        "Vertragsbeginn": f"{_day(rng, 2010, 15):%d.%m.%Y}",
        "Tarif": plan,
        "Netzgebiet": zone,
        "Grundpreis": _tariff(plan, zone, ["8,90", "10,50", "12,90", "14,00"]),
        "Verbrauch_kWh": str(used),
        "Arbeitspreis": f"{price:.4f}".replace(".", ","),
        "Betrag": f"{used * price:.2f}".replace(".", ","),
        "Abschlag": str(5 * rng.randint(6, 40)),
        "Rechnungsdatum": f"{issued:%d.%m.%Y}",
    }
    paid = issued + timedelta(rng.randint(0, 45))
    return row | {"Bezahlt_am": f"{paid:%d.%m.%Y}" if rng.random() < 0.85 else ""}


def insurance_claim(rng: random.Random, number: int) -> Row:
    peril = rng.choices(
        ["Water", "Theft", "Fire", "Storm", "Glass", "Liability"], [6, 4, 1, 3, 3, 1]
    )[0]
    cover = rng.choice(["Bronze", "Silver", "Gold"])
    happened = _day(rng, 2019, 6)
    parts, labour = round(rng.lognormvariate(6.5, 1.1), 2), round(rng.lognormvariate(6, 0.8), 2)
    return {
        "Claim Ref": f"CL/{happened.year}/{number + 1:05}",
        "Claimant": _person(rng),
        "Policy Renewal": f"{_day(rng, 2019, 7):%d-%b-%Y}",
        "Incident Date": f"{happened:%d-%b-%Y}",
        "Reported Date": f"{happened + timedelta(int(rng.expovariate(1 / 9))):%d-%b-%Y}",
        "Peril": peril,
        "Cover": cover,
        "Excess": _tariff(peril, cover, ["0", "100", "250", "500"]),
        "Claim Total": f"{parts + labour:,.2f}",
        "Materials": f"{parts:,.2f}",
        "Labour": f"{labour:,.2f}",
        "Annual Premium": f"{rng.uniform(140, 1900):,.2f}",
        "Reserve Change": f"{rng.gauss(0, 400):,.2f}",
    }


def timesheet(rng: random.Random, number: int) -> Row:
    client = rng.choice(
        ["Acme", "Borealis", "Cobalt", "Dunmore", "Evergreen", "Fulcrum", "Gannet", "Halcyon"]
    )
    task = rng.choice(["audit", "tax", "advisory"])
    opened = datetime(2024, 1, 1) + timedelta(minutes=rng.randrange(500_000))
    hours, rate = rng.randint(1, 40) / 4, rng.choice([85, 110, 145, 190, 260])
    return {
        "entry": f"{rng.getrandbits(48):012x}",
        "client": client,
        "service": task,
        "approver": _tariff(client, task, ["mpatel", "jwong", "sokafor", "lberg", "tcruz"]),
        "created_at": f"{opened:%Y/%m/%d %H:%M}",
        "approved_at": f"{opened + timedelta(minutes=rng.randint(5, 9000)):%Y/%m/%d %H:%M}",
        "hours": f"{hours:g}",
        "rate": str(rate),
        "fee": f"{hours * rate:g}",
        "mileage": str(rng.choice([0, rng.randint(1, 180)])),
        "client_since": f"{_day(rng, 2008, 15):%Y/%m/%d}",
        "billable": rng.choices(["y", "n"], [9, 1])[0],
    }


LEDGERS = {
    "payroll": Ledger(
        payslip,
        2000,
        "%d/%m/%Y",
        unique="payslip_no",
        arithmetic=("base_pay", "overtime", "bonus", "gross_pay"),
        order=("period_start", "period_end"),
        date="hired",
        positive="leave_days",
        lookup=("role", "site", "pay_band"),
    ),
    "hotel": Ledger(
        hotel_bill,
        1500,
        "%m/%d/%Y",
        unique="confirmation",
        arithmetic=("nights", "nightly_rate", "room_charge"),
        order=("booked_on", "check_in"),
        date="guest_born",
        positive="loyalty_points",
        lookup=("room_type", "channel", "board"),
    ),
    "freight": Ledger(
        consignment,
        3000,
        "%Y-%m-%d",
        unique="waybill",
        arithmetic=("gross_kg", "tare_kg", "net_kg"),
        order=("loaded", "unloaded"),
        date="licence_expires",
        positive="distance_km",
        lookup=("origin", "mode", "carrier"),
    ),
    "power": Ledger(
        power_bill,
        2000,
        "%d.%m.%Y",
        unique="Rechnung",
        arithmetic=("Verbrauch_kWh", "Arbeitspreis", "Betrag"),
        order=("Rechnungsdatum", "Bezahlt_am"),
        date="Vertragsbeginn",
        positive="Abschlag",
        lookup=("Tarif", "Netzgebiet", "Grundpreis"),
    ),
    "claims": Ledger(
        insurance_claim,
        1000,
        "%d-%b-%Y",
        unique="Claim Ref",
        arithmetic=("Materials", "Labour", "Claim Total"),
        order=("Incident Date", "Reported Date"),
        date="Policy Renewal",
        positive="Annual Premium",
        lookup=("Peril", "Cover", "Excess"),
    ),
    "timesheets": Ledger(
        timesheet,
        2500,
        "%Y/%m/%d",
        unique="entry",
        arithmetic=("hours", "rate", "fee"),
        order=("created_at", "approved_at"),
        date="client_since",
        positive="mileage",
        lookup=("client", "service", "approver"),
    ),
}
