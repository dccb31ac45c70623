"""The features of each layer. A model stores the templates that it was trained with, so these may change."""

from collections.abc import Sequence

# With `fine` made from the tag alone, these atoms say nothing of a word's spelling.
_WORDLESS = {"tag", "fine", "kinds", "marks", "side", "distance", "left", "right"}


def without_words(templates: Sequence[str]) -> list[str]:
    """Those that look at nothing but tags and structure. A tree template's last field names a span, not an atom."""

    def atoms(template: str) -> set[str]:
        return {term.partition("@")[0] for term in template.rsplit("|", 1)[0].replace("|", " ").split()}

    return [template for template in templates if atoms(template) <= _WORDLESS]


def listed(text: str) -> list[str]:
    return [template.strip() for template in text.replace("\n", ",").split(",") if template.strip()]


TAGS = listed("""
    base, base added, baseclass added, baseclass added class@1
    first shape, form, form shape first, stem, ending, beginning, ending shape, length shape, capitals shape first
    suffix1, suffix2, suffix3, suffix4, prefix1, prefix2, prefix3, prefix4, class, subclass, form@-1, form@1, form@-2
    form@2, form@-1 form, form form@1, common@-1 common@1, shape@-1 shape shape@1, suffix2@-1, suffix2@1, suffix3@1
    ending@-1 ending, ending ending@1, class@-1, class@1, class@-2, class@2, subclass@-1, subclass@1, class@-1 class@1
    class@1 class@2, form class@1, form class@-1, form class@2, ending class@1, ending class@-1, common@-1 ending
    class class@1, class@-1 class, form shape@1
""")

TREES = (
    listed("""
        tag | tag | distance, tag | tag | rivals, tag | tag | landmarks, fine | tag | direction, tag | fine | distance
        tag@-1 tag | tag | direction, tag tag@1 | tag | direction, tag | tag@-1 tag | direction
        tag | tag tag@1 | direction, form | tag | direction, tag | form | direction
    """),
    listed("""
        tag | tag | distance, tag | tag | rivals, tag | tag | landmarks, tag | | distance, | tag | distance
        tag | tag | direction, | tag | landmarks, tag | | landmarks, tag | fine | rivals, fine | tag | rivals
        fine | fine | direction, fine | tag | distance, tag | fine | distance, tag | fine | landmarks
        fine | tag | landmarks, fine | fine | distance, form | | direction, | form | distance, form | tag | direction
        tag | form | direction, form | form | direction, form | tag | distance, tag | form | distance
        stem | fine | direction, fine | stem | direction, stem | stem | none, tag@-1 tag | tag@-1 tag | direction
        tag@-1 tag | tag tag@1 | direction, tag tag@1 | tag@-1 tag | direction, tag tag@1 | tag tag@1 | direction
        tag@-1 tag | tag | distance, tag tag@1 | tag | distance, tag | tag@-1 tag | distance
        tag | tag tag@1 | distance, tag@-1 tag tag@1 | tag | direction, tag | tag@-1 tag tag@1 | direction
        tag@-2 tag@-1 tag | tag | direction, tag tag@1 tag@2 | tag | direction, tag | tag@-2 tag@-1 tag | direction
        tag | tag tag@1 tag@2 | direction, fine@-1 tag | tag | direction, tag fine@1 | tag | direction
        tag | fine@-1 tag | direction, tag | tag fine@1 | direction, fine@-1 tag | fine@-1 tag | direction
        tag | fine fine@1 | direction, tag | fine@-1 fine | direction, tag | fine tag@1 | distance
        fine@-1 tag | fine | direction, class | class | direction, subclass | tag | direction
        tag | subclass | direction, subclass | subclass | direction, class tag | tag | distance
        tag | class tag | distance, subclass | fine | direction, fine | subclass | direction
        suffix2 tag | suffix2 tag | direction, shape tag | shape tag | distance, tag rival | tag | direction
        tag | tag rival | direction, tag rival | tag rival | distance
    """),
    listed("""
        tag | tag | tag | grandparent, | tag | tag | grandparent, tag | fine | tag | grandparent
        tag | tag | fine | grandparent, fine | tag | tag | grandparent, tag | tag | tag | child
        tag | tag | fine | child, stem | | fine | child, fine | tag | fine | child, tag | | fine | child
        subclass | tag | fine | child, tag | fine | tag | child, tag | stem | fine | child, tag | tag | tag | sibling
        tag | tag | fine | sibling, tag | fine | fine | sibling, | fine | tag | sibling
        tag | tag | tag | inner sibling, | tag | tag | inner sibling, fine | tag | tag | inner sibling
        tag | fine | fine | inner sibling, stem | tag | tag | inner sibling, marks | marks | | none
        kinds | kinds | | none, kinds | marks | | none, stem | marks | | none, marks | fine | | none
        kinds | tag | | none, tag | kinds | | none, fine | kinds | | none, kinds | fine | | none
        subclass | marks | | none, tag | marks | marks | inner sibling, tag | kinds | kinds | sibling
        kinds | kinds | tag | grandparent, marks | tag | tag | grandparent, fine@-1 tag | marks | | none
        tag | kinds | kinds | child
    """),
)

RELATIONS = listed("""
    tag side, tag tag@head side, tag tag@head distance, fine tag@head side, tag fine@head side, fine fine@head side
    form side, form tag@head, stem@head tag side, stem@head fine side, stem stem@head, form@head fine@mark side
    suffix2 tag tag@head side, suffix3 tag@head, shape shape@head tag tag@head side, subclass tag@head side
    subclass@head tag side, subclass subclass@head, tag rival tag@head side, tag tag@head rival@head side
    fine@mark tag tag@head side, fine@lastmark tag tag@head side, fine@mark fine@lastmark tag, stem@head fine@lastmark
    kinds tag tag@head side, kinds kinds@head tag tag@head side, kinds@head fine side, kinds fine tag@head side
    left tag tag@head side, right tag tag@head side, left@head tag tag@head side, right@head tag tag@head side
    fine@first tag tag@head side, fine@last tag tag@head side, fine@headmark tag tag@head side
    tag@before side@before tag tag@head side, tag@after side@after tag tag@head side, kinds@after tag@after tag side
    kinds@before tag@before tag side, stem@head tag@after tag side, tag tag@head tag@grand side side@head
    fine@-1 tag tag@head side, fine@1 tag tag@head side, tag@-1 tag tag@1 side, fine@prehead tag tag@head side
    fine fine@1 side, fine@-1 fine side, kinds@head fine@head tag side
""")

# For morphological features and fine tags, which come after the tree.
INFLECTION = listed("""
    tag, tag form, tag ending, tag suffix1, tag suffix2, tag suffix3, tag suffix4, tag prefix2, tag prefix3
    tag subclass, tag shape, tag fine@-1, tag fine@1, tag fine@-2, fine fine@-1, tag suffix2@-1, tag suffix2@1
""")
AGREEMENT = listed("""
    tag relation, fine relation, tag relation fine@head, tag relation suffix2@head, tag fine@first, tag fine@mark
    fine fine@headmark, fine kinds, fine kinds@head relation, tag fine@subject, fine fine@subject, tag fine@auxiliary
    fine fine@auxiliary, fine relation fine@headsubject, tag suffix2@first
""")

# For entities, and any other label that a user names.
SPANS = listed("""
    first shape, form, form shape, stem, capitals shape first, suffix2 shape, suffix3 shape, suffix4, prefix3 shape
    prefix4, prefix1, suffix1, subclass shape, class shape, shape@-1 shape shape@1, shape@-2 shape@-1 shape
    length shape, form@-1 shape, form@1 shape, form@-2 shape, form@2 shape, form@-1 form, form form@1
    subclass@-1 shape, subclass@1 shape, capitals@-1 capitals shape, capitals capitals@1 shape, suffix1@1
""")
SPANS_WITH_TAGS = listed("tag shape, tag@-1 tag, tag tag@1, tag@-1 tag tag@1, tag rival, fine@-1 tag, tag fine@1")
SPANS_WITH_TREES = listed("""
    tag relation, tag relation stem@head, tag fine@mark, tag relation fine@headmark, tag relation side shape@head
""")

TOKENS = listed("""
    rule kind kind@1, char, char@1, char@-1, char@2, char char@1, char@-1 char, char@1 char@2, char@-1 char@1
    char char@1 char@2, char@-1 char char@1, char@1 char@2 char@3, char char@1 char@2 char@3 char@4, rule char
    rule char@1, kind@-1 kind kind@1 kind@2, kind char@1 kind@2, kind@-1 char kind@1, rule@-1 rule rule@1 kind
    piece place, piece place char@1, piece@1 place@1, piece place piece@1, place size kind, chunk position
    rule size size@1 char, rule size size@1 char@1, rule size size@1 kind kind@1
""")

SENTENCES = listed("""
    likely, form, form shape@1, shape@-1 form shape@1, form@-1 form, form@1, form form@1, likely shape@1 shape@2
    length@-1 shape@-1 form, likely form@-1, likely shape@-1 shape, suffix2, shape@1 form@2
""")
