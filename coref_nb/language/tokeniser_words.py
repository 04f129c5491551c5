"""The words that the tokeniser and the sentence splitter know."""

import functools

import numpy as np

from coref_kernels.annotation import tokeniser
from coref_kernels.base.key_table import KeyTable, build_table
from coref_nb.corpus.strings import Strings
from coref_nb.language.placeholders import PLACEHOLDER_WORDS
from coref_nb.language.word_lists import flags_by_word

_WORDS = {
    # Their dot never ends a sentence.
    tokeniser.TITLE: """mr mrs ms mx messrs mme mlle dr drs prof rev fr sen gov pres supt lt col maj capt cpl sgt pvt
        adm cmdr brig mt ft vs v cf viz e.g i.e approx gen rep hon det""",
    # Their dot ends a sentence if a STARTER follows.
    tokeniser.ABBREVIATION: """etc al inc ltd corp co bros jr sr esq st ave blvd rd dept univ assn govt est ibid eds
        jan feb apr aug sep sept oct nov dec tues thurs calif fla conn tenn mich colo ariz okla wisc lbs oz hrs""",
    # Abbreviations only before a number. One that is also a TITLE is a title only when capitalised.
    tokeniser.BEFORE_NUMBER: """no nos fig figs vol vols p pp ch chap sec art eq ca c op para ext tel mar jun jul
        gen rep hon det""",
    tokeniser.PREFIX: """e x anti bi co counter cross de ex extra hyper inter intra macro micro mid mini mis multi neo
        non over pan post pre pro pseudo quasi re semi sub super trans tri ultra un under uh mm""",
    tokeniser.CLITIC: "s re ve ll d m em",
    tokeniser.SCHEME: "http http: https https: ftp ftp: mailto mailto: www www.",
    tokeniser.STARTER: """i you he she it we they my your his her its our their the a an this that these those there
        here but and or so yet then now however meanwhile although though while when where what who why how if as
        after before because since in on at for with by from to some many most all both each no not one do does did
        is are was were later today yesterday please""",
    # After a stop without a space, these open a sentence even in lower case, and those go on with a name.
    tokeniser.OPENER: "i you he she it we they my your his her its our their the this that there then but",
    tokeniser.DOMAIN: "com net org edu gov io js",
    tokeniser.PLACEHOLDER: PLACEHOLDER_WORDS,
    # `"Why?" Omar asked.` is one sentence.
    tokeniser.SAYING: "said says asked asks cried replied answered shouted whispered exclaimed called demanded",
    # A line that ends with one of these is no heading.
    tokeniser.UNFINISHED: """the a an of to in on at by for from with into and or but that as than is are was were has
        have had my your his its our their""",
}
_FUSED = """can|not gon|na wan|na got|ta lem|me gim|me out|ta kind|a do|nt does|nt did|nt is|nt was|nt are|nt were|nt
    ca|nt could|nt would|nt should|nt have|nt has|nt i|m i|ve you|re they|re that|s"""


@functools.cache
def lexicon() -> KeyTable:
    entries = flags_by_word(_WORDS)
    for word in _FUSED.split():
        entries[word.replace("|", "")] |= word.index("|")
    return build_table(Strings.of(entries).hashes[1:], np.array(list(entries.values()), np.uint32))
