import pytest
from support import parse_conllu

from annoport import AnnoportError, Corpus, Text, read
from annoport.pairing import pair, pair_all, pair_segments
from annoport.runtime import Problems


def keyed(*keys):
    return Text(["text"] * len(keys), keys)


def commented(*comments):
    return parse_conllu("".join(f"{lines}\n1" + "\t_" * 9 + "\n\n" for lines in comments))


def pairs(source, target):
    pairing = pair_segments(source, target)
    return list(map(tuple, pairing.groups[:, ::2].tolist())), pairing.paired_by


def test_common_keys_pair_in_the_order_of_the_target():
    assert pairs(keyed("a", "b", "c"), keyed("c", "x", "a")) == ([(2, 0), (0, 2)], "key")


def test_case_and_spacing_matter_only_where_they_tell_keys_apart():
    assert pairs(keyed("GEN 1:1", "GEN 1:2"), keyed("Gen  1:2")) == ([(1, 0)], "key")
    assert pairs(keyed("a", "A"), keyed("A", "a")) == ([(1, 0), (0, 1)], "key")


def test_the_comment_that_matches_most_is_the_key():
    source = commented("# sent_id = a\n# parallel_id = p/1", "# sent_id = b\n# parallel_id = p/2")
    target = commented("# sent_id = a\n# parallel_id = p/2", "# sent_id = y\n# parallel_id = p/1")
    assert pairs(source, target) == ([(1, 0), (0, 1)], "key")
    assert pairs(source, keyed("b")) == ([(1, 0)], "key")


def test_running_numbers_are_positions_but_numbers_with_gaps_are_keys():
    assert pairs(keyed("0", "1"), keyed("1", "2")) == ([(0, 0), (1, 1)], "position")
    assert pairs(keyed("1", "2", "3"), keyed("1", "3")) == ([(0, 0), (2, 1)], "key")
    with pytest.raises(AnnoportError, match="has 3 segments but the text has 2"):
        pairs(keyed("1", "2", "3"), keyed("1", "2"))


def test_a_skipped_row_does_not_turn_running_numbers_into_keys(tmp_path):
    (tmp_path / "t.tsv").write_text("1\ta\n2\tb\tc\n3\td\n4\te\n")
    target = read(tmp_path / "t.tsv", column=2, problems=Problems(lenient=True))
    assert pairs(keyed(*"0123"), target) == ([(0, 0), (1, 1), (2, 2), (3, 3)], "position")


def test_an_excerpt_pairs_by_its_running_numbers():
    assert pairs(keyed(*"1234567"), keyed(*"56")) == ([(4, 0), (5, 1)], "key")
    with pytest.raises(AnnoportError, match="has 4 segments"):
        pairs(keyed(*"0123"), keyed(*"123"))


def test_blank_lines_at_the_end_count_only_opposite_words():
    assert pairs(Text(["a", "", " "]), Text(["x"])) == ([(0, 0)], "position")
    assert pair(Corpus.of_words([["a"], []]), Corpus.of_words([["x"], ["y"]])).unpaired()[1].tolist() == [1]


def test_unequal_texts_with_unlike_keys_show_both():
    with pytest.raises(AnnoportError, match=r"no key in common.*'GEN 1:1' and 'Genesis 1\.1'"):
        pairs(keyed("GEN 1:1", "GEN 1:2"), keyed("Genesis 1.1"))


def test_unequal_counts_point_to_the_sentence_aligner():
    with pytest.raises(AnnoportError, match=r"annoport pair.*--unaligned"):
        pairs(Text(["a", "b"]), Text(["x"]))


def verses(*keys):
    """Each verse's one word is its key."""
    return Corpus.of_words([[key] for key in keys], keys=keys, texts=keys)


def keys_of(text):
    return list(zip(*(side.keys for side in text.sides), strict=True))


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        (["GEN 1:3", "GEN 1:4"], ["GEN 1:3-4"], ("GEN 1:3-4", "GEN 1:3-4")),
        (["gen1:3 – 4"], ["GEN 1:3", "GEN 1:4"], ("gen1:3 – 4", "GEN 1:3-4")),
        (["GEN 1:3-4", "GEN 1:5-6"], ["GEN 1:3", "GEN 1:4-5", "GEN 1:6"], ("GEN 1:3-6", "GEN 1:3-6")),
        (["GEN 1:31", "GEN 2:1"], ["GEN 1:31-2:1"], ("GEN 1:31-2:1", "GEN 1:31-2:1")),
        (["GEN 1:3a", "GEN 1:3b"], ["GEN 1:3"], ("GEN 1:3a-3b", "GEN 1:3")),
        (["1 Sa 1: 03"], ["1SA 1:3"], ("1 Sa 1: 03", "1SA 1:3")),
    ],
)
def test_references_that_share_verses_pair_as_one(ours, theirs, merged):
    text = pair(verses("GEN 1:2", *ours, "EXO 1:3", "EXO 1:4"), verses("gen 1:2", *theirs, "EXO 1:4"))
    assert keys_of(text) == [("GEN 1:2", "gen 1:2"), merged, ("EXO 1:4", "EXO 1:4")]
    assert [sentence.text for sentence in text.sides[0].segment(1)] == ours
    assert text.sides[1].segment_text(1) == " ".join(theirs)


def test_ids_with_hyphens_are_not_ranges():
    assert pairs(keyed("doc-1-3", "end"), keyed("doc-1", "doc-1-2", "end")) == ([(1, 2)], "key")


def test_a_range_in_one_source_merges_the_target_for_all():
    single = ["A 1:1", "A 1:2", "A 1:3"]
    sources = verses("A 1:1-2", "A 1:3"), verses(*single), verses("A 1:1", "A 1:3", "A 1:2")
    first, second, scattered = pair_all(sources, verses(*single))
    assert first.target is second.target
    assert keys_of(first) == keys_of(second) == [("A 1:1-2", "A 1:1-2"), ("A 1:3", "A 1:3")]
    assert keys_of(scattered) == [("A 1:3", "A 1:3")]
