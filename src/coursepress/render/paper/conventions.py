"""What a mathematics book does otherwise than a web page."""

import re
from typing import Any

from lxml.html import builder

STATEMENTS = {"theorem", "lemma", "definition", "example", "proof"}


def run_in_titles(root: Any) -> None:
    """A statement starts on the line of its title: "Theorem 1 (Novikoff). If ..."."""
    for title in root.find_class("admonition-title"):
        if not STATEMENTS.intersection(title.getparent().classes):
            continue
        if numbers := title.xpath("./span[@class='cp-number']"):
            if numbers[0].text.endswith("."):  # a name follows
                numbers[0].text = numbers[0].text.removesuffix(".")
                numbers[0].tail = f" ({(numbers[0].tail or '').lstrip()}"
                title.append(builder.SPAN(")"))
            title.append(builder.B("."))
        elif not title.text_content().endswith((".", ":", "?", "!", "。", "：")):
            title.append(builder.SPAN("."))
        first = title.getnext()
        if first is not None and first.tag == "p" and not first.get("class"):
            title.tag, title.tail, first.text = "span", f" {first.text or ''}", ""
            first.insert(0, title)


def put_captions_above_tables(root: Any) -> None:
    for block in root.find_class("cp-table-block"):
        block.insert(0, block[-1])


def tie_numbers_to_names(root: Any) -> None:
    """No line ends in the middle of "Theorem 1"."""
    for link in root.find_class("cp-ref"):
        link.text = re.sub(r" (?=S?\d)", "\xa0", link.text or "", count=1)
