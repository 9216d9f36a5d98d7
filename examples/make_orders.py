"""Rebuild orders.csv and orders.clean.csv: made-up orders of an office supplier."""

import csv
import random
from datetime import date, timedelta
from pathlib import Path

ORDERS = 400

# Names, towns and addresses are paired at random; the people do not exist.
PLACES = [
    ("Denver", "CO", "80202"),
    ("Boulder", "CO", "80302"),
    ("Portland", "OR", "97205"),
    ("Seattle", "WA", "98101"),
    ("Austin", "TX", "78701"),
    ("Chicago", "IL", "60601"),
    ("Boston", "MA", "02108"),
    ("Providence", "RI", "02903"),
    ("Minneapolis", "MN", "55401"),
    ("Albuquerque", "NM", "87102"),
]
FIRST_NAMES = [
    "Ana",
    "Ben",
    "Chloé",
    "Dev",
    "Elena",
    "Farid",
    "Grace",
    "Hugo",
    "Imani",
    "José",
    "Kate",
    "Liam",
    "Mei",
    "Noah",
    "Zoë",
]
LAST_NAMES = [
    "Adler",
    "Baker",
    "Chen",
    "Diaz",
    "Evans",
    "Fischer",
    "García",
    "Hall",
    "Ito",
    "Jones",
    "Khan",
    "Müller",
    "Novak",
]
PRODUCTS = [
    ("Copy paper", "Paper", 6.49, "recycled; bulk"),
    ("Spiral notebook", "Paper", 3.25, "recycled; school"),
    ("Gel pens", "Writing", 8.99, "school; refillable; sale"),
    ("Whiteboard markers", "Writing", 11.50, "bulk; refillable"),
    ("Desk lamp", "Furniture", 34.00, "fragile"),
    ("Office chair", "Furniture", 149.00, "heavy; assembly"),
    ("Monitor stand", "Furniture", 42.75, "assembly; sale"),
    ("Wireless mouse", "Electronics", 24.99, "fragile; battery"),
    ("USB-C hub", "Electronics", 39.90, "sale"),
    ("Label printer", "Electronics", 79.00, "fragile; battery; refillable"),
]
STATUSES = {"delivered": 14, "shipped": 4, "returned": 1, "cancelled": 1}

Row = dict[str, str]


def clean_orders(rng: random.Random) -> list[Row]:
    names = rng.sample([(first, last) for first in FIRST_NAMES for last in LAST_NAMES], 45)
    customers = [(f"C{101 + i}", *name, *rng.choice(PLACES)) for i, name in enumerate(names)]
    day, rows = date(2025, 1, 6), []
    for number in range(ORDERS):
        day += timedelta(days=rng.choice([0, 0, 1]))
        customer, first, last, city, state, postcode = rng.choice(customers)
        product, category, price, tags = rng.choice(PRODUCTS)
        quantity = rng.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 10])
        rows.append(
            {
                "order_id": f"SO-{10001 + number}",
                "order_date": day.isoformat(),
                "customer_id": customer,
                "first_name": first,
                "last_name": last,
                "city": city,
                "state": state,
                "zip": postcode,
                "product": product,
                "category": category,
                "tags": tags,
                "quantity": str(quantity),
                "unit_price": f"{price:.2f}",
                "total": f"{quantity * price:.2f}",
                "status": rng.choices(list(STATUSES), list(STATUSES.values()))[0],
            }
        )
    return rows


def swap_letters(text: str) -> str:
    return text[:2] + text[3] + text[2] + text[4:]


def american_date(text: str) -> str:
    return date.fromisoformat(text).strftime("%m/%d/%Y")


# The column, how many cells, and the slip. A slip that changes nothing moves on to another row.
SLIPS = [
    ("city", 4, swap_letters),
    ("city", 2, str.upper),
    ("city", 2, lambda city: "Denver"),
    ("state", 2, lambda state: {"CO": "Colorado", "TX": "Texas"}.get(state, state)),
    ("state", 2, lambda state: ""),
    ("zip", 4, lambda postcode: postcode.lstrip("0")),
    ("first_name", 2, lambda name: name.encode().decode("cp1252")),
    ("last_name", 2, lambda name: name.encode().decode("cp1252")),
    ("order_date", 5, american_date),
    ("order_date", 1, lambda day: "1900-01-01"),
    ("product", 3, lambda product: product[:4] + product[5:]),
    ("category", 2, lambda category: "Paper"),
    ("quantity", 2, lambda quantity: "N/A"),
    ("unit_price", 3, lambda price: f"${price}"),
    ("unit_price", 2, lambda price: f"{float(price) * 100:.2f}"),
    ("total", 2, lambda total: f"{float(total) + 90:.2f}"),
    ("status", 2, lambda status: status.replace("delivered", "deliverd")),
    ("status", 1, lambda status: status + " "),
]


def with_slips(clean: list[Row], rng: random.Random) -> list[Row]:
    dirty = [dict(row) for row in clean]
    for column, count, slip in SLIPS:
        candidates = [
            row
            for row, original in zip(dirty, clean, strict=True)
            if row == original and slip(row[column]) != row[column]
        ]
        for row in rng.sample(candidates, count):
            row[column] = slip(row[column])
    return dirty


def write(rows: list[Row], name: str) -> None:
    with Path(__file__).with_name(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    generator = random.Random(0)
    orders = clean_orders(generator)
    write(orders, "orders.clean.csv")
    write(with_slips(orders, generator), "orders.csv")
