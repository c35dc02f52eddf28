"""A site that is opened from a disk."""

import json

from scratch import SETTINGS


def test_the_downloads_of_each_language_have_a_copy_as_a_script(new_course):
    languages = "[{locale: en, name: English, default: true}, {locale: fr, name: French}]"
    settings = SETTINGS.replace("press]", f"press, i18n: {{languages: {languages}}}]")
    files = {"docs/x.md": "@example x", "docs/x.fr.md": "Voici.\n\n@example x"}
    files["mkdocs.yml"] = settings + "use_directory_urls: false"
    course = new_course(files | {"examples/x.py": "print(7)"})
    course.call("mkdocs build --strict")
    site = course.site()
    for stem in ("notebooks/x/x", "fr/notebooks/x/x"):
        for name in (f"{stem}.py", f"{stem}.ipynb"):
            assert json.loads(site[f"{name}.js"].partition(b"=")[2]) == site[name].decode()
