"""Model-labelled example words, from which `distil_knowledge.py` generalises to the whole vocabulary."""

MASCULINE_NAMES = """
james john robert michael william david richard joseph thomas charles daniel matthew anthony donald paul steven andrew
kenneth george edward brian ronald timothy jason jeffrey gary nicholas eric stephen larry justin scott benjamin frank
gregory samuel raymond patrick jack dennis henry peter walter harold arthur albert ralph fred hugh nigel ian colin liam
noah ethan oliver harry tom bob jim joe dave mike steve tony ben ted ed dan tim luke adam simon philip edmund herbert
bill mark will rob nick jake josh joshua ezra elijah isaac abraham moses carl roger bruce keith neil graham owen leo
juan jose carlos luis miguel pedro diego javier pablo jorge joao paulo mateo giovanni giuseppe marco luca luigi paolo
pierre jacques francois henri louis andre hans klaus wolfgang jurgen friedrich karl lars sven erik bjorn pieter jens
ivan dmitri sergei vladimir boris nikolai alexei igor ilya piotr tomasz marek laszlo nikos dimitris mehmet mustafa emre
omar ahmed mohammed muhammad ali hassan hussein khalid tariq yusuf ibrahim abdullah karim reza amir samir hamza bilal
ravi raj rahul amit sanjay vijay arjun suresh rajesh anil sunil vikram deepak krishna aditya rohan imran arun ashok
hiroshi takeshi kenji satoshi taro ichiro kazuo akira daisuke haruto jian ming hao qiang minh tuan budi
kwame kofi emeka chinedu chidi tunde olusegun thabo sipho mamadou moussa juma jamal tyrone darnell malik moshe avi
sean seamus eoin declan angus rhys
""".split()

FEMININE_NAMES = """
mary patricia jennifer linda elizabeth barbara susan jessica sarah karen nancy lisa betty margaret sandra ashley emily
donna michelle dorothy carol amanda melissa deborah stephanie rebecca sharon laura cynthia kathleen amy helen anna anne
ruth janet catherine heather diane julie joyce rachel judith megan alice jane emma olivia sophia chloe charlotte lucy
nora lena clara edith mabel agnes ethel harriet eleanor beth kate sue liz meg jill ann eve zoe claire hannah abigail
rose grace lily daisy ivy ruby violet holly hazel iris pearl amber joan ellen esther miriam naomi leah maya mia ella
maria carmen isabel lucia sofia pilar dolores ana ines beatriz giulia francesca chiara marie sophie brigitte monique
amelie colette ingrid astrid greta heidi ursula gudrun sigrid freya olga natasha svetlana tatiana irina katya elena
agnieszka katarzyna eleni ayse elif zeynep fatima aisha layla leila yasmin zainab maryam amina noor salma shirin farah
priya anjali sunita lakshmi deepa pooja neha kavita indira meera divya ananya aditi radha sita asha
yuko keiko yoko akiko sakura haruka naoko yumi hana mei ling xiu lan fang linh mai siti
ngozi amara chioma adaeze abena akosua thandiwe zanele imani keisha latoya aaliyah siobhan niamh aoife saoirse bronwen
victoria diana sally fanny kitty dora flora stella luna zelda
""".split()

UNISEX_NAMES = "alex sam pat jamie casey riley robin taylor morgan jordan avery quinn kim wei yuki kiran".split()

# Names whose vectors reflect another meaning.
WOMEN_OR_PLACES = "georgia virginia florence carolina adelaide regina savannah geneva alexandria augusta".split()
WOMEN_OR_WORDS = """
hope joy faith dawn april june may fern olive poppy ginger crystal penny jade jasmine sandy misty melody prudence
""".split()

PEOPLE = "people folk folks someone somebody anyone anybody everyone everybody nobody who whom".split()

SURNAMES = """
smith johnson williams jones miller davis wilson anderson thompson robinson harris clark walker edwards collins murphy
garcia rodriguez martinez hernandez lopez gonzalez perez sanchez silva santos rossi ferrari dubois lefebvre muller
schmidt schneider weber jansen larsson ivanov petrov kowalski novak papadopoulos yilmaz cohen goldberg patel sharma
gupta singh kumar khan banerjee tanaka suzuki sato yamamoto watanabe wang zhang chen liu huang zhao nguyen tran choi
okafor okonkwo mensah diallo o'brien mccarthy macdonald obama clinton merkel putin
""".split()

ORGANISATIONS = """
google microsoft ibm intel samsung sony toyota honda nissan volkswagen boeing airbus siemens nestle pfizer walmart tesco
ikea nike adidas pepsi starbucks netflix facebook twitter ebay paypal verizon comcast exxon chevron citigroup barclays
hsbc nokia motorola lego nintendo reuters bbc cnn nbc nasa fbi cia nato unesco unicef fifa uefa nfl nba greenpeace hamas
congress parliament senate interpol harvard yale mit ucla yankees lakers juventus beatles metallica lufthansa qantas
inc corp ltd llc plc corporation university institute association committee ministry agency
""".split()

OTHER_NAMES = """
monday tuesday wednesday thursday friday saturday sunday january february march july september october november december
christmas easter ramadan english french german spanish chinese american british european christian muslim jewish mr mrs
ms dr prof sir iphone android linux xbox bible koran olympics internet
""".split()

# Each masculine noun is followed by its feminine counterpart.
GENDERED_PAIRS = """
he she him her his hers himself herself man woman boy girl male female father mother son daughter brother sister
husband wife uncle aunt nephew niece grandfather grandmother grandson granddaughter dad mom daddy mommy papa mama
grandpa grandma granddad granny stepfather stepmother stepson stepdaughter godfather godmother boyfriend girlfriend
king queen prince princess duke duchess emperor empress baron baroness earl countess marquis marchioness lord lady
sir madam mr mrs mr. mrs. mister miss monsieur madame senor senora herr frau gentleman gentlewoman lad lass guy gal
monk nun abbot abbess priest priestess widower widow bridegroom bride fiance fiancee bachelor spinster
patriarch matriarch schoolboy schoolgirl businessman businesswoman spokesman spokeswoman congressman congresswoman
policeman policewoman manservant maid landlord landlady headmaster headmistress tsar tsarina
""".split()
MASCULINE_NOUNS = [*GENDERED_PAIRS[::2], *"pope friar dude bloke chap fella sultan viscount footman squire".split()]
FEMININE_NOUNS = [
    *GENDERED_PAIRS[1::2],
    *"ms ms. mum mummy mamma auntie dame mademoiselle actress waitress hostess heroine goddess mistress".split(),
    *"heiress governess maiden ballerina chairwoman housewife matron diva".split(),
]
