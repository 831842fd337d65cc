//! Fields and resources that give way to others, by the schemas' notices or by answers.

use serde_json::{Value, json};

use super::Upgrade;
use crate::migrate::Safety;

const ANSWERS: &str = "format_version: 1
answers:
- {at: Box.zone, move: network.area}
- {at: Box.size, move: network.width}
- {at: Box.hidden, move: listed, negate: true}
- {at: Box.plan, values: {free: starter}}
- {at: Box.legacy, drop: true}
- {at: Disk.owner, set: ops}
";

fn upgrade(main: &'static str) -> Upgrade {
    let [text, flag] = ["string", "boolean"].map(|ty| json!({ "type": ty }));
    let named = |name: &str| json!({ "$ref": format!("#/types/acme:index:{name}") });
    let resource = |fields: Value| {
        let always: Vec<_> = fields.as_object().unwrap().keys().collect();
        json!({ "inputProperties": fields, "properties": fields, "required": always })
    };
    let object = |fields: Value| json!({ "type": "object", "properties": fields, "required": resource(fields.clone())["required"] });
    let deprecated = |mut node: Value, notice: &str| {
        node["deprecationMessage"] = notice.into();
        node
    };
    let label = || resource(json!({ "label": text }));
    let old = json!({
        "resources": {
            "acme:index:Box": resource(json!({
                "zone": text, "size": text, "hidden": flag, "plan": text, "legacy": text, "appId": text, "odd": text,
                "network": named("BoxNetwork"), "settings": named("BoxSettings"),
            })),
            "acme:index:Disk": label(),
            "acme:index:Pager": label(),
        },
        "types": {
            "acme:index:BoxNetwork": { "type": "object", "properties": { "name": text } },
            "acme:index:BoxSettings": object(json!({ "tier": text, "backups": flag })),
        },
    });
    let new = json!({
        "resources": {
            "acme:index:Box": resource(json!({
                "listed": flag, "plan": named("Plan"), "tier": text, "clientId": text,
                "appId": deprecated(text.clone(), "Use `clientId` instead."), "odd": deprecated(text.clone(), "It does nothing."),
                "network": named("BoxNetwork"), "settings": named("BoxSettings"),
            })),
            "acme:index:Disk": resource(json!({ "label": text, "owner": text })),
            "acme:index:Pager": deprecated(label(), "Use `acme.Siren` instead."),
            "acme:index:Siren": label(),
        },
        "types": {
            "acme:index:BoxNetwork": { "type": "object", "properties": { "name": text, "area": text, "width": text } },
            "acme:index:BoxSettings": object(json!({ "backups": flag })),
            "acme:index:Plan": { "type": "string", "enum": [{ "value": "starter" }, { "value": "paid" }] },
        },
    });
    let mut upgrade = Upgrade::between(old, new, main);
    upgrade.options.answers.add("answers.yaml", ANSWERS, upgrade.old.as_ref().unwrap(), &upgrade.new).unwrap();
    upgrade
}

#[test]
fn values_go_where_the_answers_say() {
    upgrade("index.ts").migrates(&[
        "new acme.Box('a', { «zone: 'n', size: 's'¦network: { area: 'n', width: 's' }» });",
        "new acme.Box('a', { «zone: 'n', ¦»network: { name: 'x'«¦, area: 'n'» } });",
        "new acme.Box('a', {\n  // where\n  «zone: 'n'¦network: { area: 'n' }», // cheap\n«  legacy: 'x',\n¦»});",
        "new acme.Disk('a', {\n  label: 'x', // kept\n«¦  owner: 'ops',\n»});\nnew acme.Disk('b', { owner: 'me' });",
        "declare const flag: boolean;\nnew acme.Box('a', { «hidden: flag¦listed: !flag», plan: '«free¦starter»' });",
        "const args: acme.BoxArgs = {};\nargs.«hidden = true¦listed = false»;\nnew acme.Box('a', args);",
        "export const hidden = new acme.Box('a', { plan: 'paid' }).«hidden¦listed.apply(v => !v)»;",
    ]);
    upgrade("main.py").migrates(&[
        "acme.Box('a', «zone='n', ¦»network=acme.BoxNetworkArgs(name='x'«¦, area='n'»))",
        "acme.Box('a', «hidden=True¦listed=False»)\nacme.Disk('a'«¦, owner='ops'»)",
    ]);
}

#[test]
fn a_value_that_cannot_be_carried_is_left_to_a_person() {
    upgrade("index.ts").leaves(&[
        ("new acme.Box('a', { plan: process.env.PLAN });", "Map it by hand"),
        ("new acme.Box('a', { zone: 'n', network: { area: 'm' } });", "manual moved"),
        ("new acme.Box('a', { zone: 'n', network: JSON.parse('{}') });", "manual moved"),
        ("const usual = { zone: 'n' };\nnew acme.Box('a', { ...usual, network: { name: 'x' } });", "manual moved"),
        ("const [a, b] = [{ zone: 'n' }, { network: {} }];\nnew acme.Box('a', { ...b, ...a });", "manual moved"),
        ("const args: acme.BoxArgs = { zone: 'n' };\nargs.network = {};\nnew acme.Box('a', args);", "manual moved"),
        ("export const legacy = new acme.Box('a', {}).legacy;", "manual removed"),
        ("new acme.Box('a', { appId: '1', clientId: '2' });", "Keep one of the two"),
        ("new acme.Box('a', { plan: 'trial' });", "no answer says"),
        ("new acme.Box('a', { odd: '1' });", "It does nothing."),
    ]);
}

#[test]
fn what_the_schemas_suggest_needs_review() {
    let upgrade = upgrade("index.ts");
    upgrade.offers("export const id = new acme.Box('a', { «appId¦clientId»: '1' }).«appId¦clientId»;");
    upgrade.offers("new acme.Box('a', { settings: { «tier: 't', ¦»backups: true }«¦, tier: 't'» }).«settings.¦»tier;");
    upgrade.offers("new acme.«Pager¦Siren»('a', {}«¦, { aliases: [{ type: 'acme:index:Pager' }] }»);");
}

#[test]
fn a_name_that_only_the_new_schema_has_is_not_checked() {
    let notes = upgrade("index.ts").notes("new acme.Siren('a', {});\nnew acme.Disk('b', { owner: 'me' });");
    assert!(notes.len() == 1 && notes[0].contains("Siren"), "{notes:?}");
}

#[test]
fn deprecations_are_optional() {
    let mut upgrade = upgrade("index.ts");
    let files = upgrade.files("new acme.Box('a', { appId: '1', odd: '1' });\nnew acme.Pager('a', {});", 0);
    let sites = upgrade.plan(&files).sites;
    assert!(sites.len() >= 3 && sites.iter().all(|site| site.is_optional()), "{sites:#?}");
    upgrade.options.keep_deprecated = true;
    assert_eq!(upgrade.plan(&files).sites, []);
}

#[test]
fn a_site_does_not_wait_on_one_in_another_language() {
    let program = "new acme.Box('a', { legacy: 'x' });
--- main.py\nimport pulumi_acme as acme\nacme.Box('a', settings={'tier': 't'})";
    let upgrade = upgrade("index.ts");
    let plan = upgrade.plan(&upgrade.files(program, 0));
    assert_eq!(plan.sites.iter().map(|site| site.safety).collect::<Vec<_>>(), [Safety::Safe, Safety::Review]);
}

#[test]
fn a_module_is_renamed_for_all_its_names_or_for_none() {
    let fields = |names: &[&str]| {
        let fields: serde_json::Map<_, _> =
            names.iter().map(|name| (name.to_string(), json!({ "type": "string" }))).collect();
        json!({ "inputProperties": fields, "properties": fields })
    };
    let mut declared = fields(&["tier"]);
    declared["aliases"] = json!([{ "type": "acme:docs:Account" }]);
    let table = || fields(&["keys", "rows", "shards", "owner"]);
    let old = json!({ "resources": { "acme:docs:Account": fields(&["tier"]), "acme:docs:Table": table() } });
    let new = json!({ "resources": { "acme:cosmos:Account": declared, "acme:cosmos:Table": table() } });
    Upgrade::between(old, new, "main.py").offers(
        "import pulumi_acme.«docs as docs¦cosmos as cosmos»\n«docs¦cosmos».Account('a')\ndef use(table: «docs¦cosmos».Table): pass",
    );
}
