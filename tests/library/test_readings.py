import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.assets import ASSETS
from generation.language import get_language
from generation.language.mandarin import pronounce, simplified, traditional

MANDARIN = get_language("zh")
VERSES = [
    line
    for line in (ASSETS / "zh-verses" / "food.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
]


def sounds(text):
    return " ".join(sound for (word,) in MANDARIN.read(text) for sound in word.sounds)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("我得走了", "wo3 dei2 zou3 le5"),
        ("他得了奖", "ta1 de2 le5 jiang3"),
        ("听得到", "ting1 de5 dao4"),
        ("静静地听", "jing4 jing4 de5 ting1"),
        ("在地里", "zai4 di4 li5"),
        ("她穿着裙子", "ta1 chuan1 zhe5 qun2 zi5"),
        ("睡不着", "shui4 bu5 zhao2"),
        ("吃不了", "chi1 bu5 liao3"),
        ("我去过", "wo3 qu4 guo5"),
        ("我们过桥", "wo3 men5 guo4 qiao2"),
        ("头发太长了", "tou2 fa5 tai4 chang2 le5"),
        ("树长高了", "shu4 zhang3 gao1 le5"),
        ("花都开了", "hua1 dou1 kai1 le5"),
        ("衣服干了", "yi1 fu5 gan1 le5"),
        ("背着书包", "bei1 zhe5 shu1 bao1"),
        ("第一行", "di4 yi1 hang2"),
        ("转了一圈", "zhuan4 le5 yi4 quan1"),
        ("系好安全带", "ji4 hao3 an1 quan2 dai4"),
        ("桌子上", "zhuo1 zi5 shang5"),
        ("往上爬", "wang3 shang4 pa2"),
        ("再想想", "zai4 xiang2 xiang5"),
        ("唱唱跳跳", "chang4 chang4 tiao4 tiao4"),
        ("试一试", "shi4 yi5 shi4"),
        ("一步一步", "yi2 bu4 yi2 bu4"),
        ("是不是", "shi4 bu5 shi4"),
        ("一动不动", "yi2 dong4 bu2 dong4"),
        ("从一数到十", "cong2 yi1 shu3 dao4 shi2"),
    ],
)
def test_a_character_is_read_by_its_context(text, said):
    assert sounds(text) == said


def test_a_word_alone_has_its_own_tone():
    said = [next(pronounce([word])).sounds[0] for word in "个上里过地"]
    assert said == ["ge4", "shang4", "li3", "guo4", "di4"]


@pytest.mark.parametrize(
    ("simple", "full"),
    [
        ("这只小象只吃干面条", "這隻小象只吃乾麵條"),
        ("他在家里干什么", "他在家裡幹什麼"),
        ("头发上写着名字", "頭髮上寫著名字"),
        ("哪吒回复我", "哪吒回覆我"),
        ("著名的坏人", "著名的壞人"),
    ],
)
def test_the_scripts_convert_both_ways(simple, full):
    assert (traditional(simple), simplified(full), simplified(simple)) == (full, simple, simple)


@given(st.sampled_from(VERSES))
def test_a_traditional_line_reads_as_its_simplified_form(line):
    assert simplified(line) == simplified(traditional(line)) == line
    assert sounds(traditional(line)) == sounds(line)
