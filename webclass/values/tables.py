"""What a table says of one of its cells."""

from collections import defaultdict
from collections.abc import Container

from webclass.reading import Block
from webclass.values.findings import Findings

RowCells = dict[int, list[Block]]  # the lines of each column
MOST_COLUMNS = 16
MOST_LINES = 12  # a cell with more lays out the page


class Tables:
    """Get one from `findings.once(Tables)`."""

    def __init__(self, findings: Findings) -> None:
        self.rows: dict[int, RowCells] = defaultdict(lambda: defaultdict(list))
        self.first_rows: dict[int, int] = {}
        for block in findings.document.blocks:
            if 0 <= (element := block.element).column < MOST_COLUMNS:
                self.rows[element.row][element.column].append(block)
                self.first_rows.setdefault(element.table, element.row)

    def cell(self, block: Block) -> list[Block]:
        return self.rows[block.element.row].get(block.element.column, [])

    def beside(self, block: Block, values: Container[int]) -> list[Block]:
        """The lines of a cell's row that may label it. `values` holds the indexes of lines that cannot."""
        row, own = self.rows[block.element.row], self.cell(block)
        if not 0 < len(own) <= MOST_LINES:
            return []
        labels = []
        for column, lines in row.items():
            if column != block.element.column and len(lines) <= MOST_LINES:
                if len(own) > 1 and len(lines) == len(own):
                    labels.append(lines[own.index(block)])
                elif len(lines) == 1 or sum(line.index in values for line in own) < 3:
                    labels += lines[:2]
        return [line for line in labels if line.index not in values]

    def above(self, block: Block, values: Container[int]) -> list[Block]:
        """The header of a cell's column."""
        element = block.element
        if not 0 < len(self.cell(block)) <= MOST_LINES:
            return []
        first = self.first_rows[element.table]
        if len(self.rows[first]) == 1 and len(self.rows[element.row]) > 2:
            first += 1  # a title that spans the table
        header = self.rows[first]
        if first >= element.row or any(line.index in values for lines in header.values() for line in lines):
            return []
        # A row is shorter than the header where a cell above spans it.
        shift = max(max(header, default=0) - max(self.rows[element.row]), 0) if self.spanning(block) else 0
        lines = header.get(element.column + shift, [])
        is_header = len(self.rows[element.row]) > 2 or all(line.element.tag == "th" for line in lines)
        return lines if is_header and len(lines) <= 3 and (len(header) > 1 or element.column) else []

    def spanning(self, block: Block) -> list[Block]:
        """The first cell of a longer row just above, which most likely spans this one."""
        if not self.cell(block):
            return []
        number, first = block.element.row, self.first_rows[block.element.table]
        width = max(self.rows[number])
        for above in range(number - 1, max(number - 8, first - 1), -1):
            row = self.rows[above]
            if row and max(row) != width:
                return row.get(0, [])[:1] if max(row) == width + 1 and above > first - (width == 1) else []
        return []
