"""Read a language's phrases: the publisher's catalogue, and then the course's own."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

import yaml

from coursepress.faults import CourseError, Fault, not_utf8, suggestion
from coursepress.progress import log
from coursepress.read.words import FIELD, LISTS, Words

SHIPPED = Path(__file__).parents[1] / "words"
RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "ku-iq", "ps", "sd", "ug", "ur", "yi"}
# Every value stays text, so that "No" is not false.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
FORM = 'write a phrase and its translation on each line, such as "Figure": "Abbildung"'


def load(root: Path, language: str, direction: str | None = None) -> Words:
    """pt-BR takes from pt what it lacks itself, and what both lack stays English."""
    parts = _code(language).split("-")
    codes = ["-".join(parts[: n + 1]) for n in range(len(parts))]
    own = sorted(x for x in root.glob("words/*") if x.suffix in (".yml", ".yaml"))
    phrases: dict[str, str] = {}
    for code in codes:
        if code != "en":
            phrases |= _shipped(code)
        for file in own:
            if _code(file.stem) == code:
                for english, text in _read(file, f"words/{file.name}").items():
                    # An addition to a list must not stop the usual titles from marking answers.
                    earlier = phrases.get(english) if english in LISTS else None
                    phrases[english] = f"{earlier}, {text}" if earlier else text
    if not phrases and codes[0] != "en":
        note = "The publisher's words stay English, and only English titles mark an answer."
        log.info(
            "%s To translate them, copy %s to words/%s.yml", note, SHIPPED / "en.yml", language
        )
    usual = "rtl" if RIGHT_TO_LEFT.intersection(codes) else "ltr"
    return Words(language, phrases, direction or usual)


def _code(language: str) -> str:
    return language.lower().replace("_", "-")


def _shipped(code: str) -> dict[str, str]:
    file = SHIPPED / f"{code}.yml"
    return dict(yaml.load(file.read_bytes(), LOADER)) if file.is_file() else {}


def _read(file: Path, path: str) -> dict[str, str]:
    known, faults = _shipped("en"), []
    phrases: dict[str, str] = {}
    for line, english, text in _entries(file, path):
        mistake = _mistake(english, text, known)
        if english in phrases:
            mistake = f'"{english}" is translated twice'
        if mistake:
            faults.append(Fault(path, line, mistake))
        phrases[english] = text
    if faults:
        raise CourseError(*faults)
    return phrases


def _entries(file: Path, path: str) -> Iterator[tuple[int, str, str]]:
    try:
        source = file.read_bytes().decode("utf-8-sig")
        top = yaml.compose(source, yaml.BaseLoader)
    except UnicodeDecodeError as error:
        raise CourseError(not_utf8(path, error)) from None
    except yaml.reader.ReaderError as error:
        line = source.count("\n", 0, error.position) + 1
        raise CourseError(Fault(path, line, error.reason)) from None
    except yaml.MarkedYAMLError as error:
        # What is never closed is found only at the end of the file.
        is_open = error.context and error.context.startswith("while scanning")
        mark = error.context_mark if is_open else error.problem_mark
        line = mark.line + 1 if mark else 1
        raise CourseError(Fault(path, line, f"{error.problem}: {FORM}")) from None
    if top is None:
        return
    if not isinstance(top, yaml.MappingNode):
        raise CourseError(Fault(path, top.start_mark.line + 1, FORM))
    for key, value in top.value:
        line = key.start_mark.line + 1
        if not (isinstance(key.value, str) and isinstance(value.value, str)):
            raise CourseError(Fault(path, line, FORM))
        yield line, key.value, value.value.strip()


def _mistake(english: str, text: str, known: Collection[str]) -> str:
    if english not in known:
        return f'the publisher has no phrase "{english}".{suggestion(english, known)}'
    if not text:
        return f'"{english}" has no translation'
    fields = FIELD.findall(english)
    if set(FIELD.findall(text)) != set(fields) or re.search("[{}]", FIELD.sub("", text)):
        wanted = f"{' and '.join(fields)}, and no other braces" if fields else "no braces"
        return f'the translation of "{english}" must have {wanted}'
    return ""
