//! Plurals and singulars as the Terraform bridge makes them. Agreement with `pulumi/inflector` matters here and good
//! English does not: `secret_ref` really becomes `secret_reves`.

/// Singular and plural of nouns that are irregular when they are the whole name.
const IRREGULAR: &str = "atlas:atlases beef:beefs brother:brothers cafe:cafes child:children cookie:cookies \
    corpus:corpuses cow:cows foot:feet ganglion:ganglions genie:genies genus:genera goose:geese graffito:graffiti \
    hero:heroes hoof:hoofs loaf:loaves man:men money:monies mongoose:mongooses move:moves mythos:mythoi niche:niches \
    numen:numina occiput:occiputs octopus:octopuses opus:opuses ox:oxen penis:penises person:people potato:potatoes \
    sex:sexes soliloquy:soliloquies testis:testes tooth:teeth trilby:trilbys turf:turfs";
const IRREGULAR_SINGULAR_ONLY: &str = "foe:foes wave:waves curve:curves";

const UNCOUNTABLE: &str = "amoyese bison borghese bream breeches britches buffalo cantus carp chassis clippers cod \
    coitus congoese contretemps corps debris diabetes djinn eland elk equipment faroese flounder foochowese gallows \
    genevese genoese gilbertese graffiti headquarters herpes hijinks hottentotese information innings jackanapes \
    kiplingese kongoese lucchese mackerel maltese mews moose mumps nankingese news nexus niasese pekingese \
    piedmontese pincers pistoiese pliers portuguese proceedings rabies rhinoceros rice salmon sarawakese scissors \
    series shavese shears siemens species swine testes trousers trout tuna vermontese wenchowese whiting wildebeest \
    yengeese";
const UNCOUNTABLE_ENDINGS: &[&str] =
    &["media", "nese", "rese", "lese", "mese", "deer", "fish", "measles", "ois", "pox", "sheep"];

/// A name that ends in one of `endings` loses `cut` bytes and gains `add`. The first rule that fits decides.
struct Rule {
    endings: &'static [&'static str],
    /// Letters that must not stand before the ending; when there are any, some letter has to.
    not_after: &'static str,
    cut: usize,
    add: &'static str,
}

const fn rule(endings: &'static [&'static str], cut: usize, add: &'static str) -> Rule {
    Rule { endings, not_after: "", cut, add }
}

#[rustfmt::skip]
const PLURAL: &[Rule] = &[
    rule(&["status"], 0, "es"),
    rule(&["quiz"], 0, "zes"),
    rule(&["mouse", "louse"], 4, "ice"),
    rule(&["matrix", "matrex", "vertix", "vertex", "indix", "index"], 2, "ices"),
    rule(&["x", "ch", "ss", "sh"], 0, "es"),
    rule(&["quy"], 1, "ies"),
    Rule { endings: &["y"], not_after: "aeiouy", cut: 1, add: "ies" },
    // Upstream's replacement names a group that does not exist, so the word is lost: `archive` gives `arc`.
    rule(&["hive"], 4, ""),
    Rule { endings: &["fe"], not_after: "f", cut: 2, add: "ves" },
    rule(&["lf", "rf", "ef"], 1, "ves"),
    rule(&["sis"], 2, "es"),
    rule(&["tum", "ium"], 2, "a"),
    rule(&["person"], 5, "eople"),
    rule(&["man"], 2, "en"),
    rule(&["child"], 0, "ren"),
    rule(&["buffalo", "tomato"], 0, "es"),
    rule(&["alumnus", "bacillus", "cactus", "focus", "fungus", "nucleus", "radius", "stimulus", "syllabus", "terminus",
        "virus"], 2, "i"),
    rule(&["us", "alias"], 0, "es"),
    rule(&["axis", "crisis", "testis"], 2, "es"),
    rule(&["s"], 0, ""),
    rule(&[""], 0, "s"),
];

#[rustfmt::skip]
const SINGULAR: &[Rule] = &[
    rule(&["ss"], 0, ""),
    rule(&["statuses"], 2, ""),
    rule(&["menus"], 1, ""),
    rule(&["quizzes"], 3, ""),
    rule(&["matrices"], 4, "ix"),
    rule(&["vertices", "indices"], 4, "ex"),
    rule(&["aliases"], 2, ""),
    rule(&["alias"], 0, ""),
    rule(&["alumni", "bacilli", "cacti", "foci", "fungi", "nuclei", "radii", "stimuli", "syllabi", "termini", "viri",
        "virii"], 1, "us"),
    rule(&["faxes", "taxes", "waxes"], 2, ""),
    rule(&["crises", "axes", "testes"], 2, "is"),
    rule(&["shoes", "slaves", "ouses"], 1, ""),
    rule(&["oes"], 2, ""),
    Rule { endings: &["uses"], not_after: "a", cut: 2, add: "" },
    rule(&["mice", "lice"], 3, "ouse"),
    rule(&["caches", "movies"], 1, ""),
    rule(&["xes", "ches", "sses", "shes"], 2, ""),
    rule(&["series"], 0, ""),
    rule(&["quies"], 3, "y"),
    Rule { endings: &["ies"], not_after: "aeiouy", cut: 3, add: "y" },
    rule(&["tives"], 1, ""),
    rule(&["lves", "rves", "eves"], 3, "f"),
    Rule { endings: &["ves"], not_after: "fo", cut: 3, add: "fe" },
    rule(&["analyses", "diagnoses", "prognoses", "synopses", "theses"], 2, "is"),
    rule(&["ta", "ia"], 1, "um"),
    rule(&["people"], 5, "erson"),
    rule(&["men"], 2, "an"),
    rule(&["children"], 3, ""),
    rule(&["news"], 0, ""),
    rule(&["eaus"], 1, ""),
    rule(&["us"], 0, ""),
    rule(&["s"], 1, ""),
];

pub fn plural(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    match pairs(IRREGULAR).find(|(one, _)| *one == lower) {
        Some((_, many)) => many.to_owned(),
        None if lower == "people" => name.to_owned(),
        None => inflect(name, &lower, PLURAL),
    }
}

pub fn singular(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    match pairs(IRREGULAR).chain(pairs(IRREGULAR_SINGULAR_ONLY)).find(|(_, many)| *many == lower) {
        Some((one, _)) => one.to_owned(),
        None if lower == "bases" => "basis".to_owned(),
        None => inflect(name, &lower, SINGULAR),
    }
}

fn pairs(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.split(' ').filter_map(|pair| pair.split_once(':'))
}

fn inflect(name: &str, lower: &str, rules: &[Rule]) -> String {
    let uncountable =
        UNCOUNTABLE_ENDINGS.iter().any(|end| lower.ends_with(end)) || super::casing::listed(UNCOUNTABLE, lower);
    let fits = |rule: &&Rule| {
        let mut stems = rule.endings.iter().filter_map(|ending| lower.strip_suffix(ending));
        stems.any(|stem| rule.not_after.is_empty() || stem.ends_with(|letter| !rule.not_after.contains(letter)))
    };
    match rules.iter().find(fits) {
        // The bytes that are cut belong to an ASCII ending.
        Some(rule) if !uncountable && !name.is_empty() => format!("{}{}", &name[..name.len() - rule.cut], rule.add),
        _ => name.to_owned(),
    }
}
