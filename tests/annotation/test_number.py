import numpy as np
from support import bare, corpus_of

import annoport
from annoport import Links, Settings
from annoport.annotation.number import PAPER_FEATURES, number_templates, related_words
from annoport.pairing import pair
from annoport.projection import Source
from annoport.projection.features import number_by_rule


def test_the_papers_constituents_are_found_in_a_dependency_tree():
    corpus = corpus_of(
        "这/DET/4/det 三/NUM/4/nummod 个/NOUN/2/clf 人/NOUN/7/nsubj 都/ADV/7/advmod 是/AUX/7/cop 学生/NOUN/0/root "
        "朋友/NOUN/7/appos"
    )
    related = related_words(corpus)
    found = {
        name: corpus.form[related[name][3]] for name in ("determiner", "quantifier", "measure", "adverb", "equated")
    }
    assert found == {"determiner": "这", "quantifier": "三", "measure": "个", "adverb": "都", "equated": "学生"}
    assert related["equated"][6] == 3
    assert related["apposed"][[6, 7]].tolist() == [7, 6]


def test_each_of_the_fifteen_features_can_be_left_out_wherever_it_is_used():
    assert len(PAPER_FEATURES) == 15
    for name, atom in PAPER_FEATURES.items():
        assert atom in number_templates([])
        assert not any(atom in template.split() for template in number_templates([name]))


def test_the_mapping_rule_calls_unlinked_nouns_singular():
    source = corpus_of("dogs/NOUN/0/root/Number=Plur cat/NOUN/1/conj/Number=Sing")
    target = corpus_of("a/NOUN b/NOUN c/VERB")
    evidence = number_by_rule(Source("en", pair(source, target), Links.of_pairs([[(0, 0), (1, 0)]])), target)
    assert evidence.labels == ["Sing", "Plur"]
    assert evidence.pooled().toarray().tolist() == [[0, 1], [1, 0], [0, 0]]


def test_number_is_predicted_where_the_noun_does_not_show_it(tmp_path):
    def text(seed):
        random, english, target = np.random.default_rng(seed), [], []
        for noun, plural in zip(random.integers(8, size=200), random.random(200) < 0.3, strict=True):
            number, many = f"Number={'Plur' if plural else 'Sing'}", "two" if plural else "one"
            english.append(f"{many}/NUM/2/nummod noun{noun}{'s' * plural.item()}/NOUN/3/nsubj/{number} go/VERB/0/root")
            target.append(f"{'er' if plural else 'yi'}/NUM ge/NOUN {'abcdefgh'[noun]}ren/NOUN/_/_/{number} zou/VERB")
        return corpus_of(*english), corpus_of(*target)

    (english, target), unseen = text(0), text(1)[1]
    links = [Links.of_pairs([[(0, 0), (1, 2), (2, 3)]] * 200)]
    draft = annoport.project(bare(target), english, links=links, settings=Settings(number_by_rule=True))
    annoport.train(draft, tmp_path / "model")
    assert annoport.score("number", unseen, annoport.annotate(tmp_path / "model", bare(unseen)))["Plural"].f1 == 1
