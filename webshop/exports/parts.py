"""What a design's own parts add to its export."""

from webshop.designs.schema import Design
from webshop.exports import people_models, person, preferences
from webshop.exports.columns import Column, Table

COLUMNS = preferences.COLUMNS | person.COLUMNS | {"people": people_models.COLUMNS}
TABLES = preferences.TABLES | person.TABLES


def part_columns(design: Design) -> list[Column]:
    return [column for part in COLUMNS if part in design.parts for column in COLUMNS[part]]


def part_tables(design: Design) -> list[Table]:
    return [TABLES[part] for part in TABLES if part in design.parts]
