use super::{catalog, diff, lines};
use crate::diff::Upgrade;
use crate::schema::Side;

fn package(resource: &str, rest: &str) -> String {
    format!("name: shop\nresources:\n  shop:index/cart:Cart: {{{resource}}}\n{rest}")
}

fn of_type(name: &str) -> String {
    format!("{{$ref: '#/types/shop:index:{name}'}}")
}

#[test]
fn inputs_and_outputs_change_apart() {
    let both = "inputProperties: {a: {type: string}}, properties: {a: {type: string}}";
    let cart = |more: &str| package(&format!("{both}, {more}"), "");
    let sides = |old: &str, new: &str| diff(old, new).changes.iter().map(|change| change.side).collect::<Vec<_>>();
    assert_eq!(lines(&cart(""), &cart("requiredInputs: [a]")), ["now-required a breaking"]);
    assert_eq!(lines(&cart("requiredInputs: [a]"), &cart("")), ["now-optional a safe"]);
    assert_eq!(lines(&cart("required: [a]"), &cart("")), ["now-optional a breaking"]);
    assert_eq!(
        lines(&cart("required: [a], requiredInputs: [a]"), &cart("")),
        ["now-optional a safe", "now-optional a breaking"]
    );
    assert_eq!(lines(&cart(""), &cart("required: [a]")), ["now-always-set a safe"]);
    assert_eq!(sides(&cart(""), &package("properties: {a: {type: string}}", "")), [Side::Input]);
    assert_eq!(sides(&cart(""), &package("", "")), [Side::Both]);
}

#[test]
fn a_named_type_is_judged_by_the_sides_that_use_it() {
    let schema = |section: &str, required: &str| {
        let types = format!(
            "types:\n  shop:index:Outer: {{properties: {{inner: {}}}}}\n  shop:index:Inner: {{properties: {{a: {{type: string}}}}, required: [{required}]}}",
            of_type("Inner")
        );
        package(&format!("{section}: {{x: {0}, z: {{type: array, items: {0}}}}}", of_type("Outer")), &types)
    };
    assert_eq!(lines(&schema("inputProperties", ""), &schema("inputProperties", "a")), ["now-required a breaking"]);
    assert_eq!(lines(&schema("properties", ""), &schema("properties", "a")), ["now-required a safe"]);
    assert_eq!(lines(&schema("inputProperties", "a"), &schema("inputProperties", "")), ["now-optional a safe"]);
    let changes = diff(&schema("properties", "a"), &schema("properties", "")).changes;
    assert_eq!((changes.len(), changes[0].severity.name(), changes[0].side), (1, "breaking", Side::Output));
    let uses: Vec<String> = changes[0].uses.iter().map(|place| place.path.to_string()).collect();
    assert_eq!(uses, ["x.inner", "z[].inner"]);
}

#[test]
fn a_respelled_token_is_no_change_unless_a_stack_holds_it() {
    let types = format!("types:\n  shop:index:Old: {{properties: {{next: {}}}}}", of_type("Old"));
    let old = package(&format!("properties: {{x: {}}}", of_type("Old")), &types);
    let bare = old.replace("index:Old", "index/Old:Old").replace("index/cart", "index");
    assert_eq!(lines(&old, &old.replace("Old", "New")), ["sdk-changed safe/breaking"]);
    assert_eq!(lines(&old, &bare), ["renamed breaking"]);
    let new = bare.replace("Cart: {", "Cart: {aliases: [{type: 'shop:index/cart:Cart'}], ");
    let found = diff(&old, &new);
    assert_eq!((found.changes.len(), found.respelled.len()), (0, 2));
    let (old, new) = (catalog(&old), catalog(&new));
    let partners = Upgrade::new(&old, &new).type_partners(old.get("type:shop:index:Old").unwrap());
    assert_eq!(partners.iter().map(|entry| entry.name()).collect::<Vec<_>>(), ["Old"]);
}

#[test]
fn an_alias_makes_a_rename() {
    let renamed = |aliases: &str| package(aliases, "").replace("  shop:index/cart:Cart", "  shop:index/bag:Bag");
    assert_eq!(lines(&package("", ""), &renamed("aliases: [{type: 'shop:index/cart:Cart'}]")), ["renamed breaking"]);
    assert_eq!(lines(&package("", ""), &renamed("")), ["removed breaking", "added safe"]);
}

#[test]
fn enums_are_compared_through_references_and_unions() {
    let schema = |property: &str, values: &str| {
        package(
            &format!("inputProperties: {{size: {property}}}"),
            &format!("types:\n  shop:index:Size: {{type: string, enum: [{values}]}}"),
        )
    };
    let (closed, both) = (of_type("Size"), "{value: s}, {value: m}");
    let open = format!("{{oneOf: [{{type: string}}, {closed}]}}");
    assert_eq!(lines(&schema(&closed, both), &schema(&closed, "{value: s}")), ["enum-value-removed breaking"]);
    assert_eq!(lines(&schema(&open, both), &schema(&closed, both)), ["enum-imposed size breaking"]);
    assert_eq!(lines(&schema(&closed, both), &schema(&open, both)), ["enum-lifted safe"]);
    assert_eq!(lines(&schema("{type: string}", both), &schema(&open, both)), [""; 0]);
    let named = |name: &str| schema(&closed, &format!("{{value: s, name: {name}}}"));
    assert_eq!(lines(&named("S"), &named("Small")), ["sdk-changed safe/breaking"]);
}

#[test]
fn a_reference_that_leads_nowhere_is_not_taken_for_a_break() {
    let input = |property: &str| package(&format!("inputProperties: {{a: {property}}}"), "");
    let string = input("{type: string}");
    assert_eq!(lines(&input(&of_type("Lost")), &string), ["type-changed a risky"]);
    assert_eq!(lines(&input("{type: string, $ref: '#/types/shop:index:Lost'}"), &string), [""; 0]);
}

#[test]
fn provider_settings_and_signatures_are_compared() {
    let config =
        |secret: bool| package("", &format!("config: {{variables: {{token: {{type: string, secret: {secret}}}}}}}"));
    assert_eq!(lines(&config(true), &config(false)), ["secret-changed token risky"]);
    let function =
        |inputs: &str| package("", &format!("functions:\n  shop:index:get: {{inputs: {{properties: {{{inputs}}}}}}}"));
    assert_eq!(
        lines(&function(""), &function("a: {type: string}")),
        ["signature-changed safe/breaking", "added a safe"]
    );
}

#[test]
fn a_type_that_nothing_uses_is_compared_by_its_token() {
    let types =
        |kind: &str| package("", &format!("types:\n  shop:index:Lone: {{properties: {{a: {{type: {kind}}}}}}}"));
    assert_eq!(lines(&types("string"), &types("boolean")), ["type-changed a breaking"]);
    assert_eq!(lines(&types("string"), &package("", "")), ["removed safe/breaking"]);
}

#[test]
fn types_that_hold_themselves_end() {
    let schema = |inner: String| {
        package(&format!("properties: {{x: {}}}", of_type("T")), &format!("types:\n  shop:index:T: {inner}"))
    };
    let list = schema(format!("{{type: array, items: {}}}", of_type("T")));
    let union = schema(format!("{{type: string, oneOf: [{}, {{type: integer}}]}}", of_type("T")));
    assert_eq!(lines(&list, &union), ["type-changed x breaking"]);
    assert_eq!(lines(&union, &list), ["type-changed x breaking"]);
}

fn function(token: &str, declaration: &str) -> String {
    format!("  shop:{token}: {{{declaration}}}\n")
}

#[test]
fn a_plain_result_is_an_output() {
    let with = |result: &str| package("", &format!("functions:\n{}", function("index:count", result)));
    let text = with("outputs: {type: string}");
    assert_eq!(lines(&text, &with("returnType: {type: string}")), [""; 0]);
    assert_eq!(lines(&text, &with("outputs: {type: integer}")), ["type-changed return-value breaking"]);
    assert_eq!(
        lines(&text, &with("outputs: {properties: {result: {type: string}}}")),
        ["removed return-value breaking", "added result safe"]
    );
}

#[test]
fn methods_and_positional_inputs_are_read() {
    let functions = format!("functions:\n{}", function("index:Cart/pay", "multiArgumentInputs: [b, a]"));
    let catalog = catalog(&package("methods: {pay: 'shop:index:Cart/pay'}", &functions));
    let methods: Vec<_> = catalog.get("shop:index/cart:Cart").unwrap().methods().collect();
    assert_eq!(methods, [("pay", "shop:index:Cart/pay")]);
    assert_eq!(catalog.get(methods[0].1).unwrap().positional_inputs(), ["b", "a"]);
}

#[test]
fn what_only_looks_alike_is_not_paired() {
    let types = "types:\n  shop:index:Ref: {properties: {id: {type: string}, name: {type: string}}}";
    let output = |name: &str| package(&format!("properties: {{{name}: {}}}", of_type("Ref")), types);
    assert_eq!(lines(&output("zone"), &output("account")), ["removed zone breaking", "added account safe"]);
    assert!(diff(&output("zone"), &output("homeZone")).changes[0].message.starts_with("seems to be renamed"));

    let getters = |modules: &[&str]| {
        let one = |module: &&str| function(&format!("{module}:getZone"), "inputs: {properties: {a: {type: string}}}");
        package("", &format!("functions:\n{}", modules.iter().map(one).collect::<String>()))
    };
    assert_eq!(lines(&getters(&["lb"]), &getters(&["runner"])), ["renamed breaking"]);
    assert_eq!(lines(&getters(&["lb", "elb"]), &getters(&["elb", "runner"])), ["removed breaking", "added safe"]);
}

#[test]
fn yaml_words_are_strings_but_for_flags() {
    let yaml =
        "inputProperties: {y: {type: string, default: on, secret: yes}, 1.0: {type: string}}, requiredInputs: [y, 1.0]";
    let quoted = "inputProperties: {'y': {type: string, default: 'on', secret: true}, '1.0': {type: string}}, \
                  requiredInputs: ['y', '1.0']";
    assert_eq!(lines(&package(yaml, ""), &package(quoted, "")), [""; 0]);
}

#[test]
fn a_lost_method_breaks_its_callers() {
    let with = |name: &str| package(&format!("methods: {{{name}: 'shop:index:Cart/pay'}}"), "");
    assert_eq!(lines(&with("pay"), &with("settle")), ["removed breaking", "added safe"]);
}
