"""Made-up Turkish lines for the simulated cohort, by the feeling that they voice."""

CHILD = {
    "anger": [
        "Çok kızgınım, hepsini yıkacağım!",
        "Ejderha öfkelendi, kaleye saldırıyor.",
        "Nefret ediyorum bu aptal kuleden!",
        "Askerler kavga ediyor, vur ona!",
        "Sinir oldum, git buradan!",
        "Aslan bağırdı ve her şeyi kırdı.",
        "Bu haksızlık, onu cezalandıracağım!",
    ],
    "anxiety": [
        "Ya canavar geri gelirse?",
        "Karanlıktan korkuyorum.",
        "Bebek kayboldu, çok endişeliyim.",
        "Dikkat et, orası tehlikeli!",
        "Tavşan korkudan titriyor.",
        "Hırsız gelecek, hemen saklanalım.",
        "Fırtına çıktı, gemi batacak galiba.",
    ],
    "pleasure": [
        "Yaşasın, kulemiz harika oldu!",
        "Bu oyunu çok seviyorum.",
        "Bugün parti var, herkes mutlu.",
        "Pasta çok lezzetli olmuş!",
        "Köpek sevinçten zıplıyor.",
        "Çok eğlenceli, bir daha yapalım!",
        "Arkadaşı ona güzel bir hediye verdi.",
    ],
    "sadness": [
        "Ayıcık yalnız kaldı, ağlıyor.",
        "Kimse onunla oynamıyor, çok üzgün.",
        "Kuş öldü, artık uçamaz.",
        "Hiç mutlu değilim.",
        "Dedemi çok özledim.",
        "Bebek hasta, canı acıyor.",
        "En sevdiği oyuncağı kayboldu.",
    ],
    "neutral": [
        "Arabayı buraya koyuyorum.",
        "Bu evin kapısı.",
        "Şimdi sıra sende.",
        "Mavi kalemi alacağım.",
        "Tren istasyona gidiyor.",
        "Kutuda üç tane top var.",
        "Önce masayı kuralım.",
        "Bunlar çiftlikte duruyor.",
    ],
}
THERAPIST = {
    "anger": ["Çok kızmış görünüyor.", "Öfkesi kocaman olmuş."],
    "anxiety": ["Biraz korkmuş gibi.", "Ne olacağını bilmemek onu endişelendiriyor."],
    "pleasure": ["Bu seni çok sevindirdi.", "Birlikte ne güzel eğleniyorlar."],
    "sadness": ["Bu onu üzmüş.", "Kendini yalnız hissediyor."],
    "neutral": ["Sonra ne oluyor?", "Onu oraya koydun.", "Bana biraz anlatır mısın?", "Şimdi nereye gidiyorlar?"],
}
