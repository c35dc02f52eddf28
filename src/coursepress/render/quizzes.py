"""A quiz as HTML: a form for the site, which web/practice/quiz.js checks, or boxes to tick."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from html import escape, unescape

from coursepress.document import nodes
from coursepress.document.nodes import Choice, Node, Page, Quiz, Reason, walk
from coursepress.read.words import Words

type Render = Callable[[Sequence[Node]], str]

TAG = re.compile(r'<img\b[^>]*\bsrc="(?:\.\./)*([^"]*)[^>]*>|<sup id="fnref.*?</sup>|<[^>]*>')


class QuizIds:
    """Gives a page's quizzes, in their order, the ids under which a reader's results are saved.

    An id is made from the question, the choices and the key, so a result stays with its quiz when
    that moves, and lapses when it changes. A change to this recipe loses every reader's results.
    """

    def __init__(self, page: Page) -> None:
        self._page = page.name
        self._seen: Counter[str] = Counter()

    def next(self, quiz: Quiz) -> str:
        question, choices, _ = split(quiz)
        parts = [self._page, _lasting_text(question)]
        parts += [f"{choice.is_right} {_lasting_text(label_of(choice))}" for choice in choices]
        name = "quiz:" + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]
        self._seen[name] += 1
        return name if self._seen[name] == 1 else f"{name}-{self._seen[name]}"


def _aria_label(choice: Choice) -> str:
    """MathML gives a label no words, so a choice that is only a formula needs a name."""
    parts = [x for x in label_of(choice) if not isinstance(x, str) or TAG.sub("", x).strip()]
    formulas = [x.text for x in parts if isinstance(x, nodes.Formula)]
    return f' aria-label="{escape(" ".join(formulas))}"' * (len(formulas) == len(parts) > 0)


def has_key(quiz: Quiz) -> bool:
    return any(isinstance(x, Choice) and x.is_right for x in quiz.children)


def interactive(
    quiz: Quiz, ids: QuizIds, render: Render, hide: Callable[[str, str], str], words: Words
) -> str:
    """The quiz for the site. Without its key, it can be ticked but not checked.

    `hide` keeps HTML from the search index, which gets only the question and the choices.
    """
    question, choices, rest = split(quiz)
    name, opening = ids.next(quiz), quiz.opening
    kind = "checkbox" if quiz.has_several_right else "radio"
    rows = []
    for choice in choices:
        right = " data-right" * bool(choice.is_right)
        field = f'<input type="{kind}" name="choice"{right}{_aria_label(choice)}>'
        label = f"<label>{field}<span>{render(label_of(choice)).strip()}</span></label>"
        if choice.is_right is not None:
            verdict = f'<p class="cp-verdict">{verdict_on(choice, words)}</p>'
            feedback = verdict + render(_reason(choice))
            label += hide(f'<div class="cp-feedback" hidden>{feedback}</div>', " ")
        rows.append(choice.opening + label + choice.closing)
    if has_key(quiz):
        opening = f'{opening.removesuffix(">")} data-id="{name}">'
        footer = f'<button>{escape(words("Check"))}</button><p role="status"></p>'
    else:
        footer = f"<p>{escape(words('The answers will be published later.'))}</p>"
    asked = render(question)
    # For a screen reader's user who comes to the choices with the Tab key.
    description = escape(" ".join(unescape(re.sub("<[^>]*>", "", asked)).split()))
    return (
        f'{opening}{asked}<form autocomplete="off"><fieldset aria-description="{description}">'
        f"<legend>{hide(instruction_for(quiz, words), ' ')}</legend>{' '.join(rows)}</fieldset>"
        f'<div class="cp-quiz-end">{hide(footer, " ")}</div></form>{render(rest)}{quiz.closing}'
    )


def static(quiz: Quiz, render: Render, words: Words) -> str:
    """The quiz for paper or a notebook, with any key and reasons. It needs no CSS."""
    question, choices, rest = split(quiz)
    rows = []
    for choice in choices:
        box = ("□■" if quiz.has_several_right else "○●")[bool(choice.is_right)]
        text = f'<p><span class="cp-box">{box}</span> {render(label_of(choice)).strip()}'
        text += f" <b>{verdict_on(choice, words)}</b></p>" if choice.is_right else "</p>"
        if reason := render(_reason(choice)):
            text += f'<blockquote class="cp-reason">{reason}</blockquote>'
        rows.append(choice.opening + text + choice.closing)
    instruction = f'<p class="cp-instruction"><i>{instruction_for(quiz, words)}</i></p>'
    content = [render(question), instruction, *rows, render(rest)]
    return quiz.opening + "".join(content) + quiz.closing


def split(quiz: Quiz) -> tuple[Sequence[Node], list[Choice], list[Node]]:
    """The title and question, the choices, and whatever follows them, such as a hint."""
    content = quiz.children
    choices = [x for x in content if isinstance(x, Choice)]
    first = content.index(choices[0]) if choices else len(content)
    return content[:first], choices, [x for x in content[first:] if not isinstance(x, Choice)]


def label_of(choice: Choice) -> list[Node]:
    return [x for x in choice.children if not isinstance(x, Reason)]


def _reason(choice: Choice) -> list[Node]:
    return [node for x in choice.children if isinstance(x, Reason) for node in x.children]


def instruction_for(quiz: Quiz, words: Words) -> str:
    if quiz.has_several_right:
        return escape(words("Choose all that are right."))
    return escape(words("Choose one."))


def verdict_on(choice: Choice, words: Words) -> str:
    return escape(words("Right.") if choice.is_right else words("Wrong."))


def _lasting_text(content: Sequence[Node]) -> str:
    """What some nodes say, without the markup and numbers that an edit elsewhere can change."""
    parts, is_in_citation = [], False
    for node in walk(content):
        match node:
            case nodes.Citation():  # of which only the keys count
                parts.append(node.key)
                is_in_citation = {"(": True, ")": False}.get(node.text, is_in_citation)
            case _ if is_in_citation:
                pass
            case str():
                parts.append(TAG.sub(lambda tag: tag[1] or "", node))
            case nodes.Formula():
                parts.append(node.before + (node.tex or node.text) + node.after)
            case nodes.Value():
                parts.append(node.text)
            case nodes.Reference():
                parts.append(node.label)
            case nodes.EmbeddedCell():
                parts.append(node.cell.source)
    return " ".join("".join(parts).split())
