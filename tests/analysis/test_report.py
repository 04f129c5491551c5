"""The HTML report in a real browser, with no network."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from command_line import run
from coref_nb.analysis import analyze, html_report
from coref_nb.corpus.building import from_sentences
from coref_nb.scoring import compare
from scoring_reference import conll_text
from toy_language import conllu, parsed

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
pytestmark = pytest.mark.filterwarnings("ignore::coref_nb.errors.InputWarning")

SENTENCE = "Nora said she sold her boat and it sank .".split()
NORA, SHE, HER, BOAT, IT = (0, 1), (2, 3), (4, 5), (4, 6), (7, 8)
KEY, RESPONSE = [[NORA, SHE, HER], [BOAT, IT]], [[NORA, SHE, IT]]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. The test fails if the page logs an error or asks for anything beyond its own file."""
    page, faults, file = browser.new_page(offline=True), [], tmp_path / "report.html"
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))

    def show(html):
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert not faults


def corpus(*documents, sentences=(SENTENCE,), names=None):
    names = names or [f"text {number}" for number in range(len(documents))]
    return from_sentences([sentences] * len(documents), names, clusters=documents)


def test_a_bar_of_the_summary_leads_to_its_errors_in_the_text(show):
    page = show(html_report(analyze(corpus(KEY, KEY), corpus(KEY, RESPONSE))))
    expect(page.locator(".card.recall b")).to_have_text("2")
    expect(page.locator(".card.precision b")).to_have_text("1")
    page.locator("#precision-chart .group", has_text="it/they").locator("button").click()
    expect(page.locator("#document-name")).to_have_text("text 1")
    expect(page.locator("#findings button")).to_have_count(1)
    expect(page.locator("[data-side='1'] .marked")).to_have_text(["she", "it"])
    page.go_back()
    expect(page.locator("#summary")).to_be_visible()


def test_errors_are_filtered_and_systems_switched(show):
    page = show(html_report(analyze(corpus(KEY), {"weak": corpus(RESPONSE), "perfect": corpus(KEY)})))
    page.click("#show-documents")
    expect(page.locator("#finding-count")).to_have_text("3 errors")
    page.select_option("#error-category", label="it/they")
    expect(page.locator("#finding-count")).to_have_text("2 errors")
    page.select_option("#error-type", label="Recall errors")
    expect(page.locator("#findings bdi")).to_have_text(["it", "her boat"])
    page.select_option("#system", label="perfect")
    expect(page.locator("#finding-count")).to_have_text("0 errors")


def test_mentions_nest_and_matching_entities_share_a_colour(show):
    page = show(html_report(analyze(corpus(KEY, []), corpus([], RESPONSE, names=["text 1", "text 0"]))))
    page.click("#show-documents")
    expect(page.locator("[data-side='0'] .mention .mention")).to_have_text(["her"])
    expect(page.locator("[data-side='0'] .unmatched")).to_have_text(["her boat", "her"])
    page.locator("[data-side='0'] .mention").first.click()
    expect(page.locator(".followed")).to_have_text(["Nora", "she", "her", "Nora", "she", "it"])


def test_markup_in_words_and_names_stays_text(show):
    words = ["</script>", "<!--", "<img/src=x/onerror=alert(1)>", "$data", "&amp;", "🙂", "\\", '"', "<script>", "."]
    name = "a/b.<i>c</i></script>"
    key, response = (corpus(entities, sentences=[words], names=[name]) for entities in (KEY, RESPONSE))
    page = show(html_report(analyze(key, {name: response}), title=name))
    page.click("#show-documents")
    expect(page.locator("#document-name")).to_have_text(name)
    expect(page.locator("#title")).to_have_text(name)
    expect(page.locator("[data-side='0']")).to_have_text(" ".join(words))
    expect(page.locator("img")).to_have_count(0)


def test_a_prediction_is_shown_without_a_key(show, tmp_path):
    (tmp_path / "out.conll").write_text(conll_text({"boat": (SENTENCE, KEY)}))
    page = show(run("analyze", tmp_path / "out.conll", "--out", "-").stdout)
    expect(page.locator("#show-summary")).to_be_hidden()
    expect(page.locator("#finding-count")).to_have_text("2 entities")
    page.locator("#findings button", has_text="her boat").click()
    expect(page.locator(".followed")).to_have_text(["her boat", "it"])


def test_crossing_gapped_and_sentence_spanning_mentions_lose_no_words(show):
    crossing = corpus([[(0, 3), (2, 6)], [(8, 12), (14, 18)]], sentences=[SENTENCE] * 2)
    gaps = {"node_offsets": np.array([0, 0, 0, 0, 2], np.int32), "nodes": np.array([14, 17], np.int32)}
    page = show(html_report(replace(crossing, mentions=replace(crossing.mentions, **gaps))))
    expect(page.locator("[data-side]")).to_have_text([" ".join(SENTENCE)] * 2)
    expect(page.locator("[data-mention='2']")).to_have_text(["sank .", "Nora said"])
    expect(page.locator("[data-mention='3']")).to_have_text(["her", "it"])


def test_a_response_with_other_tokens_shows_its_own(show):
    page = show(html_report(analyze(corpus(KEY), corpus(RESPONSE, sentences=[["Then", *SENTENCE]]))))
    page.click("#show-documents")
    expect(page.locator("#document-facts")).to_contain_text("other tokens")
    expect(page.locator("[data-side='1']")).to_have_text(" ".join(["Then", *SENTENCE]))


def test_no_documents(show):
    expect(show(html_report(corpus())).locator("#document-name")).to_have_text("There are no documents")


def test_only_what_is_on_screen_is_built_for_300_documents(show):
    def repeated(entities):
        moved = [[(start + at, end + at) for start, end in e] for at in range(0, 1000, 10) for e in entities]
        return corpus(*[moved] * 300, sentences=[SENTENCE] * 100)

    page = show(html_report(analyze(repeated(KEY), repeated(RESPONSE))))
    page.click("#show-documents")
    page.select_option("#error-scope", "all")
    expect(page.locator("#finding-count")).to_have_text("90,000 errors")
    page.locator("#findings .error").last.click()
    expect(page.locator("[data-side='1'] .marked").last).to_be_in_viewport()
    assert page.locator("*").count() < 6000
    page.goto(f"{page.url.partition('#')[0]}#view=documents&scope=all&error=89699")
    expect(page.locator("#findings [aria-current=true]")).to_be_in_viewport()
    page.locator("#findings [aria-current=true]").press("ArrowDown")  # The next error is on another page of the list.
    expect(page.locator("#findings [aria-current=true]")).to_be_focused()
    expect(page.locator("#document-name")).to_have_text("text 299")
    assert page.locator("*").count() < 6000


def distant():
    """The key links a far `she` to `Nora`. One system links it to `Ida`, one gets it right, and both miss `it`."""
    sentences = [SENTENCE, *[["Rain", "fell", "."]] * 198, ["Ida", "knew", "she", "had", "n't", "left", "."]] * 2
    ida, far = (604, 605), (606, 607)
    systems = {"old": corpus([[NORA, SHE], [ida, far]], sentences=sentences)}
    systems["new"] = corpus([[NORA, SHE, far]], sentences=sentences)
    return html_report(analyze(corpus([[NORA, SHE, far], [BOAT, IT]], sentences=sentences), systems))


def sentence(page, number):
    return page.locator(f"#text .row > span:text-is('{number}')")


def links(page):
    return page.locator("#link-rows > *")


def test_two_systems_are_compared_and_their_own_errors_listed(show):
    page = show(distant())
    expect(page.locator(".card.recall .difference")).to_have_text("+1 against new")
    expect(page.locator("#makers button")).to_have_text(["1", "1", "1", "0", "0", "0"])
    page.locator("#makers button").first.click()
    expect(page.locator("#findings bdi")).to_have_text(["she", "she"])
    page.select_option("#error-made", "both")
    expect(page.locator("#findings bdi")).to_have_text(["it", "her boat"])
    page.select_option("#error-made", "alone")
    page.select_option("#system", label="new")
    expect(page.locator("#finding-count")).to_have_text("0 errors")


def test_a_mention_tied_to_the_same_wrong_entity_is_the_same_error(show):
    systems = {"she": [[NORA, SHE, IT]], "her": [[NORA, SHE, HER, IT]], "sold": [[(3, 4), IT]]}
    page = show(html_report(analyze(corpus(KEY), {name: corpus(entities) for name, entities in systems.items()})))
    expect(page.locator("#makers .precision")).to_have_text(["0", "1", "0"])
    page.select_option("#against", label="sold")
    expect(page.locator("#makers .precision")).to_have_text(["1", "0", "1"])


def test_the_difference_is_the_scorers_in_either_direction(show):
    systems = {"a": corpus(*[RESPONSE] * 10), "b": corpus(*[KEY] * 4, *[RESPONSE] * 6)}
    analysis = analyze(corpus(*[KEY] * 10), systems)
    gap, low, high, p = compare(*(system.scores for system in analysis.systems))["conll"]
    page = show(html_report(analysis))
    facts = "CoNLL F1 {:+.2f} (95% interval {:+.2f} to {:+.2f}, p = {:.3f}). Better in {} documents, worse in {}."
    expect(page.locator("#comparison-facts")).to_have_text(facts.format(-gap, -high, -low, p, 0, 4))
    page.select_option("#system", label="b")
    expect(page.locator("#comparison-facts")).to_have_text(facts.format(gap, low, high, p, 4, 0))
    expect(page.locator("tfoot td").first).to_have_text(f"{gap:+.2f}")


def test_an_error_names_both_antecedents_and_jumps_to_each(show):
    page = show(distant())
    page.click("#show-documents")
    page.click("#findings .precision")
    rows = ["Precision error at", "shesentence 200", "The key links to", "shesentence 1"]
    expect(links(page)).to_have_text([*rows, "old links to", "Idasentence 200", "new links to", "shesentence 1"])
    for row, word, number in ((3, "she", 1), (5, "Ida", 200)):
        links(page).nth(row).click()
        expect(sentence(page, number)).to_be_in_viewport()
        expect(page.locator("[data-side='1'] .visited")).to_have_text(word)
    page.go_back()
    expect(sentence(page, 1)).to_be_in_viewport()


def test_switching_system_keeps_the_place(show):
    page = show(distant())
    page.click("#show-documents")
    page.click("#findings .precision")
    page.select_option("#system", label="new")
    expect(page.locator("[data-side='1'] .marked")).to_be_in_viewport()
    expect(links(page).nth(1)).to_have_text("shesentence 200")
    page.click("#findings .recall")
    page.evaluate("document.getElementById('text').scrollTop = 500")
    expect(sentence(page, 15)).to_be_in_viewport()
    page.select_option("#system", label="old")
    expect(page.locator("#findings [aria-current=true] bdi")).to_have_text(["it", "her boat"])
    expect(sentence(page, 15)).to_be_in_viewport()
    expect(sentence(page, 1)).not_to_be_in_viewport()


def test_the_address_holds_the_whole_view(show):
    page = show(distant())
    page.click("#show-documents")
    page.select_option("#error-type", label="Recall errors")
    page.fill("#error-search", "boat & <b>")
    page.fill("#error-search", "boat")
    page.locator("[data-side='0'] .mention").first.click()
    page.evaluate("textView.scrollToRow(190)")
    page.wait_for_url("**row=190**")
    page.reload()
    expect(sentence(page, 191)).to_be_in_viewport()
    expect(sentence(page, 189)).not_to_be_in_viewport()
    expect(page.locator("[data-side='0'] .followed").last).to_be_in_viewport()
    expect(page.locator("#error-search")).to_have_value("boat")
    expect(page.locator("#finding-count")).to_have_text("1 error")
    for count in ("1 error", "2 errors", "3 errors"):
        page.go_back()
        expect(page.locator("#finding-count")).to_have_text(count)
    expect(page.locator(".followed")).to_have_count(0)
    expect(sentence(page, 1)).to_be_in_viewport()


def test_a_mistyped_address_shows_the_defaults(show):
    page = show(distant())
    fields = "system=9&against=0&error=99&mention=7-1&at=5-99999999&row=999999&list=constructor&type=x&find=(%5B"
    page.goto(f"{page.url}#view=documents&{fields}")
    expect(page.locator("#finding-count")).to_have_text("3 errors")
    expect(sentence(page, 400)).to_be_in_viewport()


def test_an_entity_is_stepped_through_by_keyboard(show):
    page = show(distant())
    page.click("#show-documents")
    page.click("#lists [value=entities]")
    page.locator("#findings button").first.press("Enter")
    for key, rank, number in (("n", 2, 1), ("ArrowRight", 3, 200), ("n", 1, 1), ("p", 3, 200)):
        page.keyboard.press(key)
        expect(page.locator("#mention-rank")).to_have_text(f"{rank} of 3")
        expect(sentence(page, number)).to_be_in_viewport()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".marked")).to_have_text("her boat")
    page.keyboard.press("Escape")
    expect(page.locator("#links")).to_be_hidden()
    page.select_option("#entity-side", "1")
    page.fill("#entity-search", "ida")
    expect(page.locator("#findings b")).to_have_text(["Ida"])


def test_search_finds_words_that_are_not_drawn_yet(show):
    page = show(distant())
    page.click("#show-documents")
    page.keyboard.press("/")
    page.keyboard.type("SHE hadn’t left.")
    expect(page.locator("#findings .hint")).to_have_text(["text 0, sentence 200", "text 0, sentence 400"])
    page.keyboard.press("Shift+Enter")
    expect(sentence(page, 400)).to_be_in_viewport()
    expect(page.locator("[data-side='0'] .visited")).to_have_text(["she", "had", "n't", "left", "."])
    page.fill("#text-search", ".*")
    expect(page.locator("#finding-count")).to_have_text("0 matches")


def test_a_linked_mention_looks_the_same_inside_a_singleton(show):
    page = show(html_report(corpus([[NORA, HER], [BOAT]])))
    colours = "node => [getComputedStyle(node).backgroundColor, getComputedStyle(node, '::after').color]"
    inside, outside = page.locator(".singleton .mention"), page.locator("#text .mention").first
    assert inside.evaluate(colours) == outside.evaluate(colours)


def test_texts_are_numbered_and_all_are_searched(show):
    page = show(run("predict", "--text", "Ann ran.", "--text", "Bob ran.", "--to", "html").stdout)
    expect(page.locator("#documents button")).to_have_text(["text-1", "text-2"])
    page.click("#lists [value=search]")
    page.keyboard.type("bob\n")
    expect(page.locator("#document-name")).to_have_text("text-2")


def test_every_document_is_charted(show):
    page = show(html_report(analyze(corpus(*[KEY] * 1202), corpus(*[RESPONSE] * 7, KEY, *[RESPONSE] * 1194))))
    assert page.get_attribute("#document-chart path", "d").count("M") == 1202
    page.locator("#document-chart svg").press("End")
    expect(page.locator("#document-chart output")).to_have_text("text 7: 100.0")
    page.locator("#document-chart svg").click(position={"x": 0.1, "y": 50})
    expect(page.locator("#document-name")).to_have_text("text 0")


@pytest.mark.parametrize("width", [320, 700, 900])
def test_a_narrow_window_fits_everything(show, width):
    page = show(distant())
    page.set_viewport_size({"width": width, "height": 640})
    overflowing = """[...document.querySelectorAll('html, header, main, article, #text, #links')]
        .filter(node => node.scrollWidth > node.clientWidth + 1
            || node.matches("header") && node.scrollHeight > node.clientHeight)
        .map(node => node.id || node.tagName)"""
    assert page.evaluate(overflowing) == []
    page.click("#show-documents")
    page.click("#findings .precision")
    assert page.evaluate(overflowing) == []
    expect(page.locator("[data-side='1'] .marked").last).to_be_in_viewport()
    assert page.locator("[data-side]").first.bounding_box()["width"] > 250
    page.click("#lists [value=documents]")
    expect(page.locator("#documents button")).to_be_in_viewport()


@pytest.mark.parametrize("system, against", [(2, 1), (2, 0), (1, 2), (0, 2)])
def test_any_two_of_three_systems_stay_compared(show, system, against):
    systems = {"a": corpus([]), "b": corpus(KEY), "c": corpus(RESPONSE)}
    page = show(html_report(analyze(corpus(KEY), systems)))
    page.select_option("#system", index=system)
    page.select_option("#against", index=against)
    page.reload()
    expect(page.locator("#comparison-title")).to_have_text(f"{'abc'[system]} against {'abc'[against]}")
    count = page.locator("#makers button").first.inner_text()
    page.locator("#makers button").first.click()
    expect(page.locator("#findings .error")).to_have_count(int(count))
    expect(page.locator("#against")).to_have_value(str(against))


def heroine(linked=True):
    sentences = [
        "Her mother came home .".split(),
        "Anne Byron 's dog barked , and she fed it there .".split(),
        "Anne Byron knew that she had n't slept .".split(),
    ]
    entities = [[(0, 2), (5, 8), (12, 13), (17, 19), (21, 22)], [(5, 9), (14, 15)]]
    return corpus(entities if linked else [], sentences=sentences)


def test_an_entity_is_headed_by_its_name(show):
    for subject in (heroine(), analyze(heroine(), heroine())):
        page = show(html_report(subject))
        for side in "01":
            page.goto(f"{page.url.partition('#')[0]}#view=documents&list=entities&side={side}")
            expect(page.locator("#findings b").first).to_have_text("Anne Byron")


def test_an_entity_has_its_name_in_another_language(show):
    pronoun = "1 elle PRON PronType=Prs|Person=3 2 nsubj (e1--1); 2 dort VERB _ 0 root"
    name = "1 Voici VERB _ 0 root; 2 Aude PROPN _ 1 obj (e1--1)"
    page = show(html_report(parsed(conllu(pronoun, pronoun, pronoun, name, comments="# lang = fr\n"))))
    expect(page.locator("#findings b")).to_have_text(["Aude"])


@pytest.mark.parametrize(
    "query, matches, entities, errors",
    [("he", 0, 0, 0), ("her", 1, 1, 1), ("Byron’s", 1, 2, 4), ("byron 's dog", 1, 1, 1), ("hadn't", 1, 0, 0)],
)
def test_every_search_matches_whole_words(show, query, matches, entities, errors):
    page = show(html_report(analyze(heroine(), heroine(linked=False))))
    page.click("#show-documents")
    for tab, box, count in (("search", "text", matches), ("entities", "entity", entities), ("errors", "error", errors)):
        page.click(f"#lists [value={tab}]")
        page.fill(f"#{box}-search", query)
        expect(page.locator("#findings button")).to_have_count(count)


def test_raw_text_is_resolved_and_shown(show, tmp_path):
    (tmp_path / "own.txt").write_text("Nora Quill cannot swim. She hadn't learnt. Nora's boat sank.")
    page = show(run("analyze", tmp_path / "own.txt", "--out", "-").stdout)
    expect(page.locator("#findings b")).to_have_text(["Nora Quill"])
    page.locator("#text .mention", has_text="She").click()
    expect(page.locator("#inferred")).to_be_empty()
    page.click("#lists [value=search]")
    for query, count in (("Nora's", 1), ("nora", 2), ("nor", 0), ("cannot", 1), ("had", 1)):
        page.fill("#text-search", query)
        expect(page.locator("#findings button")).to_have_count(count)


def test_rows_are_resolved_and_a_prediction_keeps_its_own_clusters(show, tmp_path):
    (tmp_path / "rows.csv").write_text("id,body\né,Omar sold his boat.\n", "cp1252")
    page = show(
        run("analyze", tmp_path / "rows.csv", "--text-column", "body", "--encoding", "cp1252", "--out", "-").stdout
    )
    expect(page.locator("#text .mention")).to_have_text(["Omar", "his"])
    (tmp_path / "out.jsonl").write_text('{"text": "Omar sold his boat.", "clusters": [[[0, 4], [14, 18]]]}')
    page = show(run("analyze", tmp_path / "out.jsonl", "--out", "-").stdout)
    expect(page.locator("#text .mention")).to_have_text(["Omar", "boat"])


@pytest.mark.parametrize("height", [720, 400])
def test_the_chosen_mention_is_in_view_after_a_reload_in_any_window(show, height):
    long = [*SENTENCE[:-1] * 20, "."]
    page = show(html_report(corpus([[(at, at + 1) for at in range(0, 1810, 181)]], sentences=[long] * 10)))
    page.locator("[data-mention='5']").click()
    page.locator("[data-mention='5']").evaluate("node => node.scrollIntoView({block: 'end'})")
    page.evaluate("rememberScrolling()")
    page.set_viewport_size({"width": 1280, "height": height})
    page.reload()
    expect(page.locator(".marked")).to_be_in_viewport(ratio=0.9)


def test_the_page_says_which_documents_a_response_lacks(show):
    page = show(html_report(analyze(corpus(KEY, KEY), {"whole": corpus(KEY, []), "half": corpus(KEY)})))
    expect(page.locator("#lacking p")).to_contain_text(["half lacks 1 of the key's 2 documents (text 1)"])
    page.click("#show-documents")
    expect(page.locator("#document-facts")).not_to_contain_text("lacks")
    page.locator("#documents button").last.click()
    expect(page.locator("#document-facts")).to_contain_text("half lacks this document")


def test_the_page_says_which_links_are_inferred(show):
    plain = corpus([[NORA, SHE]])
    linked = replace(plain, mentions=replace(plain.mentions, antecedent=np.array([-1, 0], np.int32)))
    page = show(html_report(analyze(corpus(KEY), {"plain": plain, "linked": linked})))
    page.click("#show-documents")
    page.locator("[data-side='0'] .mention", has_text="she").click()
    expect(page.locator("#inferred")).to_have_text("The link is inferred from clusters for the key and plain.")
