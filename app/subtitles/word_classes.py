"""The small words of each language, by what they do. They say where phrases begin and end."""

from functools import cache
from typing import NamedTuple


class WordClasses(NamedTuple):
    determiners: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    subjects: frozenset[str] = frozenset()
    auxiliaries: frozenset[str] = frozenset()
    modifiers: frozenset[str] = frozenset()
    """Adjectives and adverbs of degree that come before the word they describe."""
    followers: frozenset[str] = frozenset()
    """Object pronouns and particles, which belong with the word before them."""


# The classes of a language are in the order of WordClasses, with "|" between them.
_LISTS = {
    "en": """a an the my your his our their its every each another any some no thy whose such
        these those this her both several few many most other
        | of in on at by for with from to into onto upon about above across after against along
        among amongst around before behind below beneath beside between beyond despite during
        except inside outside like near over through throughout toward towards under until till unto
        via within without than regarding concerning including
        | and but or nor because although though while whilst whereas if unless when whenever
        where wherever whether which who whom that so as since how why what whatever
        | i he she we they you it there
        | am is are was were be been being have has had having do does did will would shall should
        can could may might must cannot not don't doesn't didn't won't wouldn't can't couldn't
        shouldn't isn't aren't wasn't weren't haven't hasn't hadn't ain't i'm i've i'll i'd you're
        you've you'll you'd he's he'll he'd she's she'll she'd it's it'll we're we've we'll we'd
        they're they've they'll they'd that's there's what's let's gonna never
        | just also always almost nearly much very too quite rather more less really pretty
        good bad great little small big large old
        young new long short high low first last next own same whole only real true poor rich dear
        fine white black red green blue grey gray brown yellow dark bright deep wide hot cold warm
        full strong heavy early late main certain different important best better worst public
        human major open free hard soft sweet strange happy wild huge tiny entire single second
        third one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty
        forty fifty sixty seventy eighty ninety hundred thousand million billion half
        | me him us them up out off down away back myself yourself himself herself itself ourselves
        themselves ago enough again else percent""",
    "de": """der die das den dem des ein eine einen einem einer eines kein keine keinen keinem
        keiner mein meine meinen meinem meiner dein deine seine seinen seinem seiner ihre ihren
        ihrem ihrer unser unsere unseren diese dieser dieses diesen diesem jede jeder jedes jeden
        | in im ins an am ans auf aus bei beim mit nach von vom zu zum zur für gegen ohne um durch
        über unter vor hinter neben zwischen seit bis wegen trotz während
        | und oder aber denn sondern dass weil wenn ob obwohl als wie damit bevor nachdem sowie wo
        | ich du er sie es wir man
        | bin bist ist sind war waren habe hast hat haben hatte wird werden wurde kann können muss
        soll will
        | sehr ganz viele zwei drei vier fünf große großen neue neuen gute guten erste ersten herr
        | sich mich dich mir dir ihn ihm uns euch prozent""",
    "fr": """le la les un une des du ce cet cette ces mon ma mes ton ta tes son sa ses notre nos
        votre vos leur leurs chaque quelques plusieurs
        | de à au aux en dans sur sous par pour avec sans chez vers entre contre depuis pendant
        avant après selon parmi d'un d'une qu'à jusqu'à
        | et ou mais donc car ni que qui quand lorsque si comme parce puisque dont où qu'il qu'elle
        | je tu il elle on nous vous ils elles ne se me te y
        | suis est sommes êtes sont ai as a avons avez ont était avait été peut doit va c'est j'ai
        n'est n'a s'est
        | très trop plus grand grande petit petite bon bonne premier première deux trois monsieur
        | pas""",
    "es": """el la los las un una unos unas este esta estos estas ese esa mi mis tu tus su sus
        nuestro nuestra cada algunos algunas
        | de del a al en con por para sin sobre entre hacia hasta desde contra según durante tras
        | y e o u pero sino porque que cuando si aunque como mientras donde ni quien
        | yo tú él ella nosotros ellos ellas usted se me te le les lo nos no
        | es son era está están estaba he has ha hemos han había fue fueron puede debe va
        | muy más tan gran buen primer primera dos tres muchos muchas señor señora |""",
    "it": """il lo la i gli le un uno una questo questa questi quel mio mia tuo suo sua ogni
        | di a da in con su per tra fra del della dei delle dello al alla ai alle dal dalla nel
        nella nei sul sulla senza
        | e ed o ma però perché che quando se mentre come dove
        | io tu lui lei noi voi si mi ti ci non | è sono era ho hai ha abbiamo hanno può deve sta
        | molto più grande due tre signor |""",
    "pt": """o a os as um uma uns umas este esta esse essa meu minha seu sua seus suas nosso cada
        | de do da dos das em no na nos nas com por pelo pela para sem sobre entre até ao aos à
        | e ou mas porque que quando se embora como enquanto onde
        | eu tu ele ela nós eles elas você não | é são era está estão foi tem têm tinha pode vai
        | muito mais grande dois duas três senhor |""",
    "nl": """de het een deze dit mijn jouw onze hun elke geen
        | van in op aan met voor naar bij uit over onder door tegen tussen zonder om te
        | en of maar want omdat dat als toen terwijl hoewel die waar | ik jij je hij zij ze wij we
        | ben is zijn was waren heb heeft hebben had wordt worden zal kan moet | heel erg twee
        | zich hem ons""",
    "sv": """en ett den min din sin vår denna varje | i på av till med för från om under över vid
        | och eller men att som när eftersom medan | jag du han hon vi ni | är var har hade ska kan
        | mycket | sig mig dig oss""",
    "pl": """ten ta te mój moja każdy | w we na z ze do od o po za przy przez dla bez pod nad
        | i a ale lub albo że bo gdy kiedy jeśli który która które oraz | ja ty on ona my nie
        | jest są był była będzie | bardzo | się""",
    "ru": """этот эта эти мой моя наш ваш каждый свой | в во на с со к по о об от до из за у для без
        под над при про через между | и а но или что чтобы если когда потому хотя как который
        которая которые где | я ты он она мы вы они не | был была были будет | очень самый два три
        | же ли бы""",
    "uk": """цей ця ці мій моя наш кожен | в у на з із до від по за для без під над при про через
        | і й та а але або що щоб якщо коли бо як який яка які | я ти він вона ми ви вони не
        | був була були буде | дуже | же ж би б""",
    "tr": """bir bu şu her || ve veya ama fakat çünkü eğer ancak ||| çok en daha
        | de da mi mı mu mü ki için ile gibi kadar göre""",
    "ar": """هذا هذه ذلك تلك كل بعض أي | في من إلى على عن مع بين عند حتى بعد قبل خلال منذ حول
        | و أو ثم لكن ولكن لأن أن إن إذا عندما الذي التي الذين بينما حيث كما | أنا أنت هو هي نحن يا
        | كان كانت قد لقد سوف لم لن لا ليس || جدا جداً""",
    "fa": """این آن هر یک | از به با در برای تا بدون | و یا اما ولی که چون اگر وقتی ||||
        را است بود شد کرد ها""",
    "he": """כל | של על עם אל את בין לפני אחרי בלי ליד עד | או אבל כי אם כאשר אשר אז כדי
        | אני אתה הוא היא אנחנו הם | לא היה הייתה || מאוד הזה הזאת""",
    "hi": """एक इस उस हर || और या लेकिन कि क्योंकि अगर जब जो तो | मैं हम तुम आप || बहुत
        | का की के को ने से में पर तक है हैं था थी थे लिए भी ही""",
    "ko": """그 이 저 한 두 세 모든 어떤 || 그리고 하지만 그러나 그래서 그런데 또는 || 안 못
        | 매우 아주 가장 더 | 수 것 것이 것을 것은 때 등 개 명 있다 있습니다 때문에 대해 대한
        위해 위한 통해 하고 있으며 있는 것으로""",
    "ja": """この その あの どの || そして しかし でも だから また それで ||||
        は が を に で と の も へ や から まで ね よ か です ます ついて ついては よって
        よると とって""",
    "zh": """这 那 这个 那个 一个 每 该 各 第 這 這個 一個 | 在 从 向 对 把 被 给 于 由 为 跟 從 對
        | 但 但是 而 而且 因为 所以 如果 虽然 并且 或者 和 与 以及 然后 因為 雖然 與
        | 我 你 他 她 我们 他们 我們 | 不 没 会 能 要 将 已 可以 會 也 都 就 才
        | 很 最 更 非常
        | 的 地 得 了 着 过 吗 呢 吧 啊 们 个 年 月 日 米 中 上 里 著 過 嗎 們""",
    "th": """การ ความ | ใน ของ กับ จาก ถึง โดย เพื่อ สำหรับ | และ หรือ แต่ เพราะ ถ้า เมื่อ ซึ่ง ที่ ว่า
        | ผม ฉัน เรา เขา | จะ ไม่ กำลัง ต้อง || นี้ นั้น ครับ ค่ะ คะ นะ แล้ว มาก กัน""",
}

LANGUAGES = tuple(_LISTS)


@cache
def word_classes(language: str) -> WordClasses:
    """Return the classes for a base language code. They are empty for one without lists."""
    return WordClasses(*(frozenset(part.split()) for part in _LISTS.get(language, "").split("|")))


@cache
def small_words(language: str) -> frozenset[str]:
    """Return the words that carry grammar and no meaning of their own."""
    classes = word_classes(language)
    return frozenset().union(*classes[:5], classes.followers)
