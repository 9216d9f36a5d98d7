"""Clean base tables from Faker. Each has a value that can be split, and plain columns."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

import polars as pl

from cellsift.smells.bert.classifier import neural

# Faker's default range ends today, which would make a seed give other tables tomorrow.
_FIRST, _LAST = datetime(1950, 1, 1), datetime(2030, 1, 1)

Field = Callable[[Any], object]


def _template(text: str) -> Field:
    """Faker's `{{formatter}}` names, with # for a digit, % for 1 to 9 and ? for a capital."""
    return lambda fake: fake.parse(fake.bothify(text, letters="ABCDEFGHJKLMNPRSTUVWXYZ"))


def _one_of(*choices: str) -> Field:
    return lambda fake: fake.random.choice(choices)


def _number(low: int, high: int, decimals: int = 0) -> Field:
    return lambda fake: f"{fake.random.uniform(low, high):.{decimals}f}"


def _measure(*units: str) -> Field:
    return lambda fake: f"{fake.random_int(1, 500)} {fake.random.choice(units)}"


def _moment(layout: str) -> Field:
    return lambda fake: (_FIRST + (_LAST - _FIRST) * fake.random.random()).strftime(layout)


_ADDRESS = _template("%## {{street_name}}, {{city}}, {{state_abbr}} {{zipcode}}")
_CITY, _COMPANY, _COUNTRY = map(_template, ("{{city}}", "{{company}}", "{{country}}"))
_DATE, _US_DATE = _moment("%Y-%m-%d"), _moment("%m/%d/%Y")
_EMAIL = _template("{{company_email}}")
_MONEY = _template("%##.## {{currency_code}}")
_PERSON = _template("{{first_name}} {{last_name}}")
_PHONE = _template("(%##) %##-####")
_PLACE = _template("{{city}}, {{state_abbr}}")
_POINT = _template("{{latitude}}, {{longitude}}")
_PROSE = _template("{{sentence}}")
_TIME, _TIMESTAMP = _moment("%H:%M:%S"), _moment("%Y-%m-%d %H:%M:%S")
_URL = _template("https://{{domain_name}}/{{uri_path}}")
_YEAR, _YES_NO = _number(1950, 2030), _one_of("yes", "no")

_TABLES: dict[str, dict[str, Field]] = {
    "customer": {
        "customer_id": _template("%#####"),
        "customer_name": _PERSON,
        "email": _EMAIL,
        "segment": _one_of("Consumer", "Corporate", "Home Office", "Small Business"),
        "age": _number(18, 90),
    },
    "employee": {
        "Employee Name": _PERSON,
        "Job Title": _template("{{job}}"),
        "Department": _one_of("Sales", "Legal", "Finance", "Research", "Support", "IT"),
        "Hire Date": _US_DATE,
        "Salary": lambda fake: f"{fake.random_int(22_000, 180_000):,}",
    },
    "order": {
        "order_number": _template("%######"),
        "ordered_at": _TIMESTAMP,
        "total": _MONEY,
        "quantity": _number(1, 40),
        "status": _one_of("open", "paid", "shipped", "returned", "cancelled"),
    },
    "shipment": {
        "tracking_id": _template("{{ean13}}"),
        "delivery_address": _ADDRESS,
        "weight": _measure("kg", "lb", "g", "oz"),
        "carrier": _COMPANY,
        "insured": _YES_NO,
    },
    "flight": {
        "flight": _template("??-%###"),
        "origin": _CITY,
        "destination": _CITY,
        "departure_time": _TIME,
        "seats": _number(40, 400),
    },
    "patient": {
        "patient_name": _PERSON,
        "birth_date": _DATE,
        "blood_type": _one_of("A+", "A-", "B+", "B-", "AB+", "O+", "O-"),
        "dose": _measure("mg", "ml", "mcg"),
        "diagnosis": _one_of("Asthma", "Type 2 diabetes", "Migraine", "Influenza", "Anaemia"),
    },
    "station": {
        "STATION_ID": _template("?###"),
        "COORDINATES": _POINT,
        "ELEVATION": _number(0, 3000),
        "RAINFALL": _number(0, 90, 1),
        "OBSERVED": _TIMESTAMP,
    },
    "document": {
        "file": _template("{{file_name}}"),
        "size": _measure("KB", "MB", "GB"),
        "owner": _template("{{user_name}}"),
        "pages": _number(1, 600),
        "summary": _PROSE,
    },
    "vehicle": {
        "plate": _template("???-####"),
        "make": _one_of("Ford", "Toyota", "Fiat", "Volvo", "Kia", "Land Rover"),
        "colour": _template("{{safe_color_name}}"),
        "model_year": _YEAR,
        "mileage": _number(100, 250_000),
    },
    "supplier": {
        "Supplier": _COMPANY,
        "Phone": _PHONE,
        "Website": _URL,
        "Country": _COUNTRY,
        "Rating": _number(1, 5, 1),
    },
    "book": {
        "title": _template("{{catch_phrase}}"),
        "author_name": _PERSON,
        "language": _template("{{language_name}}"),
        "year": _YEAR,
        "price": _MONEY,
    },
    "property": {
        "Address": _ADDRESS,
        "Bedrooms": _number(1, 7),
        "Area": _measure("sqft", "sqm"),
        "Type": _one_of("House", "Flat", "Office/Retail", "Land"),
        "Description": _PROSE,
    },
    "event": {
        "event": _template("{{bs}}"),
        "location": _PLACE,
        "start_date": _DATE,
        "end_date": _DATE,
        "capacity": _number(20, 9000),
    },
    "payment": {
        "iban": _template("{{iban}}"),
        "amount": _MONEY,
        "paid_on": _DATE,
        "method": _one_of("card", "cash", "bank transfer", "cheque"),
        "fee_rate": _number(0, 1, 3),
    },
    "student": {
        "StudentName": _PERSON,
        "Course": _one_of("Biology", "History", "Computer Science", "Law", "Music"),
        "Grade": _one_of("A", "B", "C", "D", "F"),
        "Score": _number(0, 100),
        "Enrolled": _US_DATE,
    },
    "request": {
        "url": _URL,
        "ip": _template("{{ipv4}}"),
        "timestamp": _TIMESTAMP,
        "status_code": _one_of("200", "301", "403", "404", "500"),
        "bytes": _number(100, 900_000),
    },
    "product": {
        "sku": _template("???-#####"),
        "brand": _COMPANY,
        "category": _one_of("Toys", "Garden", "Health & Beauty", "Audio/Video", "Books"),
        "length": _measure("cm", "mm", "in"),
        "in_stock": _YES_NO,
    },
    "inspection": {
        "INSPECTOR_NAME": _PERSON,
        "INSPECTION_DATE": _US_DATE,
        "RESULT": _one_of("PASS", "FAIL", "PASS WITH CONDITIONS"),
        "VIOLATIONS": _number(0, 15),
        "COMMENTS": _PROSE,
    },
    "store": {
        "store_number": _number(1, 999),
        "position": _POINT,
        "opening_time": _TIME,
        "region": _one_of("North", "South", "East", "West", "Central"),
        "revenue": _number(10_000, 5_000_000, 2),
    },
    "ticket": {
        "reference": _template("??-#####"),
        "contact_email": _EMAIL,
        "telephone": _PHONE,
        "priority": _one_of("low", "medium", "high", "urgent"),
        "subject": _PROSE,
    },
    "athlete": {
        "Name": _PERSON,
        "Hometown": _PLACE,
        "Sport": _one_of("Rowing", "Judo", "Table tennis", "Cycling", "Fencing"),
        "Height": _measure("cm", "in"),
        "Rank": _number(1, 300),
    },
    "photo": {
        "image": _template("{{word}}_###.jpg"),
        "taken": _TIMESTAMP,
        "geolocation": _POINT,
        "caption": _PROSE,
        "views": _number(0, 100_000),
    },
}


def fake_tables(rows: int, seed: int) -> dict[str, pl.DataFrame]:
    # Uniform choice is several times faster than Faker's weighted one, and more varied.
    fake = neural("faker").Faker("en_US", use_weighting=False)
    fake.seed_instance(seed)
    return {
        name: pl.DataFrame(
            {header: [str(field(fake)) for _ in range(rows)] for header, field in fields.items()}
        )
        for name, fields in _TABLES.items()
    }
