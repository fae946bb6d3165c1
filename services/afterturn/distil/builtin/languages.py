"""Cue words that stand in for the model outside English. They find only plain statements."""

import re
import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class _Cues:
    """Alternatives separated by commas. A final * stands for any ending; accents are ignored."""

    lasting: str
    passing: str
    """Thanks, suppositions, wishes, the present moment, and the words that open a question."""


_SPACED = {
    "Czech and Slovak": _Cues(
        "jsem, jsme, som, mám, máme, nemám, bydlím*, nebydlím, bývam, žij*, pracuj*, nepracuj*, studuj*, jmenuj*, "
        "volám sa, můj, moje, moji, náš, naše, preferuj*, upřednostňuj*, miluj*, nesnáším, nejím, nepiju, piju, hraj*, "
        "chodím, mluvím, učím*, používám*, vydáváme, vždy*, nikdy, odteď, každý, každou, znamená",
        "děkuj*, díky, ďakujem, kdyby*, bych, teď mám, právě, momentálně, dnes*, mám se, jsem rád*, otázk*, dotaz, "
        "hlad, unaven*, ^jak, ^kde, ^kdy, ^co, ^proč, ^kolik, ^můžeš, ^napiš, ^ukaž, ^najdi",
    ),
    "Polish": _Cues(
        "jestem, mam, mamy, mieszkam*, pracuj*, studiuj*, nazywam, mój, moja, moje, nasz*, lubię, wolę, uwielbiam, "
        "nie jem, używam*, przeprowadzi*, zawsze, nigdy, oznacza",
        "dziękuj*, dzięki, gdyby*, dzisiaj, dziś, w tej chwili, pytanie, ^jak, ^gdzie, ^czy, ^dlaczego",
    ),
    "German": _Cues(
        "ich bin, bin ich, ich habe, wir haben, wir sind, wohne*, lebe, leben in, arbeite*, studiere, heiße, mein, "
        "meine, unser, unsere, ich mag, ich liebe, ich hasse, bevorzuge, lieber, ich esse, ich trinke, ich spiele, "
        "ich spreche, ich fahre, ich lerne, nutzen, verwenden, benutze*, immer, nie, niemals, ab jetzt, ab sofort, "
        "jeden, montags, dienstags, mittwochs, donnerstags, freitags, bedeutet",
        "danke, dank, wäre, hätte, würde, angenommen, gerade, im moment, momentan, heute, frage, verstanden, müde, "
        "hunger, immer noch, ^wie, ^wo, ^was, ^wann, ^warum, ^kannst, ^können, ^zeig*, ^schreib mir",
    ),
    "Dutch": _Cues(
        "ik ben, ik heb, ik woon, wij wonen, we wonen, ik werk, ik heet, ik hou*, ik eet, ik drink, ik speel, mijn, "
        "onze, liever, gebruiken, altijd, nooit, voortaan, betekent",
        "bedankt, dank, zou, stel dat, vandaag, op dit moment, vraag, ^hoe, ^waar, ^wat, ^kun",
    ),
    "French": _Cues(
        "je suis, j'ai, j'habite, je vis, nous habitons, nous avons, nous sommes, je travaille, j'étudie, "
        "je m'appelle, mon, ma, mes, notre, nos, j'aime, j'adore, je déteste, je préfère, je n'aime, je ne mange, "
        "je ne bois, je joue, je parle, j'utilise, nous utilisons, toujours, jamais, désormais, chaque, tous les, "
        "signifie",
        "merci, si j'étais, si j'avais, supposons, imagine*, voudrais, en ce moment, aujourd'hui, question, compris, "
        "désolé*, d'accord, besoin, faim, fatigué*, ^comment, ^quel*, ^où, ^pourquoi, ^peux, ^est-ce, ^montre*, ^écris",
    ),
    "Spanish": _Cues(
        "soy, somos, tengo, tenemos, vivo, vivimos, trabajo, trabajamos, estudio, me llamo, me mudé, he mudado, ^mi, "
        "^mis, nuestr*, me gusta*, me encanta*, odio, prefiero, no como, no bebo, juego, toco, hablo, uso, usamos, "
        "siempre, nunca, a partir de ahora, todos los, significa",
        "gracias, si fuera, si tuviera, supongamos, imagina*, ahora mismo, en este momento, hoy, pregunta, hambre, "
        "^cómo, ^dónde, ^qué, ^cuál, ^puedes, ^escribe, ^muestra*",
    ),
    "Portuguese": _Cues(
        "sou, tenho, temos, moro, moramos, trabalho, estudo, me chamo, chamo-me, mudei*, meu, minha, meus, minhas, "
        "nosso, nossa, gosto, adoro, odeio, detesto, prefiro, não como, não bebo, falo, sempre, de agora em diante",
        "obrigad*, se eu fosse, se eu tivesse, suponha*, neste momento, no momento, hoje, pergunta, dúvida, fome, "
        "^onde, ^qual, ^pode, ^escreva, ^mostre*",
    ),
    "Italian": _Cues(
        "sono, ho, abbiamo, abito, lavoro, mi chiamo, mio, mia, nostr*, mi piac*, preferisco, non mangio, non bevo, "
        "parlo, usiamo, non usare mai, d'ora in poi",
        "grazie, se fossi, se avessi, vorrei, in questo momento, oggi, domanda, capito, ^come, ^dove, ^puoi, ^scrivi",
    ),
    "Russian and Ukrainian": _Cues(
        "живу, живём, работаю, працюю, учусь, меня зовут, мене звати, у меня, у мене, мой, моя, мои, мою, моего, мій, "
        "наш*, люблю, предпочитаю, ненавижу, не ем, не пью, переехал*, используем, всегда, никогда, завжди, означает",
        "спасибо, дякую, бы, якби, сейчас, сегодня, зараз, вопрос, ^как, ^где, ^что, ^почему",
    ),
}
_UNSPACED = {
    "Chinese": _Cues(
        "我是, 我叫, 我住, 我家, 我有, 我在*工作, 我在*上班, 我今年, 我养, 我養, "
        "我的*是, 我的*叫, 我*喜欢, 我*喜歡, 我*爱, 我*讨厌, 我不吃, "
        "我不喝, 我*搬, 我*在学, 我们*用, 我们公司, 过敏, 過敏, 总是, "
        "一直, 始终, 永远, 以后, 每天, 每周, 是指",
        "谢谢, 謝謝, 感谢, 如果, 假如, 假设, 要是, 今天, 目前, 问题, 請問, "
        "请问, 什么, 怎么, 哪, 吗, 嗎, 呢, 帮我, 我会",
    ),
    "Japanese": _Cues(
        "住んで, 働いて, 勤めて, 飼って, 好き, 嫌い, 苦手, アレルギー, 引っ越, 名前は, "
        "申します, 私は*です, いつも, 常に, 必ず, 今後",
        "ありがとう, もし, 今日, 質問, ですか, ますか, 元気",
    ),
    "Korean": _Cues(
        "살아요, 살고, 삽니다, 일해요, 일하고, 일합니다, 좋아해, 좋아합, 싫어, 알레르기, "
        "이름은, 키워, 키우, 이사했, 저는*입니다, 항상, 앞으로",
        "감사, 고마, 만약, 오늘, 질문",
    ),
}


def states_something_lasting(text: str) -> bool:
    """Whether some language's lasting cue is there, and none of that language's passing ones."""
    bare = _without_accents(text.replace("’", "'"))
    verdicts = [not passing.search(bare) for lasting, passing in _PATTERNS if lasting.search(bare)]
    return bool(verdicts) and all(verdicts)


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold())))


def _pattern(cues: str, edge: str, anything: str) -> re.Pattern[str]:
    alternatives = _without_accents(cues).replace("*", anything).replace(", ", "|")
    return re.compile(f"{edge}(?:{alternatives}){edge}")


_PATTERNS = [
    (_pattern(cues.lasting, edge, anything), _pattern(cues.passing, edge, anything))
    for languages, edge, anything in ((_SPACED, r"\b", r"\w*"), (_UNSPACED, "", r"[\w ]{0,12}"))
    for cues in languages.values()
]
