"""English given names that stand for each other, and those that are also ordinary words."""

from collections import defaultdict

import numpy as np

from coref_kernels.discourse.name_records import GROUP_BITS
from coref_kernels.grammar import Gender
from coref_nb.language.word_lists import WordList, codes

# Each group is a name and its familiar forms. A form may be in up to four groups.
_GROUPS = {
    Gender.MASCULINE: """
        abraham abe, albert al bert bertie, alexander alex alec sandy, alfred al alf alfie fred, andrew andy drew,
        anthony antony tony, archibald archie, arthur art artie, augustus gus, benjamin ben benny, bernard bernie,
        bradley brad, charles charlie charley chuck, christopher chris kit, daniel dan danny, david dave davy,
        donald don donnie, douglas doug, edmund ed eddie ned, edward ed eddie eddy ned ted teddy, eugene gene,
        francis frank, franklin frank, frederick frederic fred freddie freddy, gabriel gabe, geoffrey geoff,
        george georgie, gerald gerry jerry, gilbert gil, gregory greg, harold harry hal, henry harry hal hank,
        herbert herb bert, isaac ike, jacob jake, james jim jimmy jimmie jamie jem, jeffrey jeff, jeremiah jerry,
        john johnny johnnie jack, jonathan jon, joseph joe joey, joshua josh, kenneth ken kenny,
        lawrence laurence larry laurie, leonard len lenny, matthew matt, michael mike mick mickey, nathan nate,
        nathaniel nat nate, nicholas nick nicky, oliver ollie, patrick pat paddy, peter pete, philip phillip phil pip,
        raymond ray, reginald reg reggie, richard dick rick ricky richie, robert bob bobby rob robbie,
        ronald ron ronnie,
        russell russ, samuel sam sammy, sidney sid, stanley stan, stephen steve, steven steve, theodore theo ted teddy,
        thomas tom tommy, timothy tim timmy, tobias toby, vincent vince, walter walt wally,
        william will bill billy willie willy, zachary zach zack""",
    Gender.FEMININE: """
        abigail abby, alexandra alex sandra sandy, amanda mandy, angela angie, ann anne annie nan, barbara barb babs,
        beatrice bea, caroline carrie, catherine cathy kate katie kitty, charlotte lottie charlie,
        christina christine chris tina, cynthia cindy, deborah debbie deb, dorothy dorothea dolly dot dottie,
        eleanor ellie nell nellie nora, elizabeth elisabeth eliza lizzy lizzie liz beth betty betsy bess bessie libby,
        ellen nell nelly nellie, emily emmy, evelyn evie, florence flo florrie flossie, frances fanny fran,
        gertrude gertie trudy, gwendolen gwendolyn gwen, harriet hattie hetty, isabel isabella bella izzy,
        jacqueline jackie, jennifer jen jenny, jessica jess jessie, josephine jo josie, judith judy,
        katherine katharine kathryn kathy kate katie kitty, kathleen kathy, kimberly kim,
        margaret maggie meg peggy peg madge margie, martha mattie patty, mary molly polly, matilda tilly tillie,
        melissa mel, pamela pam, patricia pat patty trish, penelope penny, priscilla prissy, rebecca becky becca,
        samantha sam, sarah sara sally, sophia sophie sophy, stephanie steph, susan susanna sue susie,
        theresa teresa tess tessa, valerie val, veronica ronnie, victoria vicky vicki, virginia ginny,
        winifred winnie""",
}
# Short forms that the other gender uses too, though it has no group for them here.
_EITHER = {"kim", "mel", "val", "kit", "laurie", "jamie", "jackie", "jo", "jess", "drew", "pip", "al"}
_ALSO_WORDS: dict[int, str] = {
    Gender.MASCULINE: "will mark bill bob jack frank grant rob pat ray art chuck nick drew chase miles guy rich earl",
    Gender.FEMININE: """
        may june april rose grace hope faith joy dawn daisy lily ivy iris ruby pearl violet hazel holly heather amber
        sue penny""",
}


def _groups_by_name() -> dict[str, int]:
    groups: dict[str, int] = defaultdict(int)
    for number, group in enumerate(",".join(_GROUPS.values()).split(","), start=1):
        for name in group.split():
            groups[name] = groups[name] << GROUP_BITS | number
    return groups


def _genders_by_name() -> dict[str, int]:
    men, women = ({*text.replace(",", " ").split(), *_ALSO_WORDS[gender].split()} for gender, text in _GROUPS.items())
    return {name: Gender.MASCULINE if name in men else Gender.FEMININE for name in (men ^ women) - _EITHER}


NAME_GROUPS = WordList(_groups_by_name(), np.uint64)  # the numbers of a name's groups, packed
NAME_GENDERS = WordList(_genders_by_name(), np.uint8)
ALSO_WORDS = codes(_ALSO_WORDS)
