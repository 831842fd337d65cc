//! Plain types, companions, integers and functions. `.ci/steps/40-types.sh` compiles and runs the same.

use super::*;

fn with_companions(catalog: &Catalog, language: Language) -> String {
    changed_code(catalog, &Sdk::new(catalog), language, |graph| graph.add_companions(catalog, language))
}

#[test]
fn plain_types_have_both_sides_and_no_pulumi() {
    let catalog = catalog(PARCEL);
    let sdk = Sdk::plain(&catalog);
    for (language, pieces) in [
        (Language::TypeScript, ["kind: \"Parcel\";", "note?: string | null;", "status?: ParcelStatus;"]),
        (Language::Python, ["Required[Literal[\"Parcel\"]]", "\"note\": str | None,", "status: \"ParcelStatus\""]),
        (Language::Go, ["Kind string `json:\"kind\"`", "Note Nullable[string]", "Status *ParcelStatus"]),
    ] {
        let (code, pane) =
            (changed_code(&catalog, &sdk, language, |_| ()), preview(&catalog, &sdk, 0, language, Side::Input));
        assert!(!code.to_lowercase().contains("pulumi"), "{code}");
        assert_has(&code, &pieces);
        assert_has(&text(&pane, 0..pane.line_count()), &pieces);
    }
}

#[test]
fn plain_types_of_terraform_are_true_to_the_wire() {
    let block = json!({"block_types": {"door_lock": {"nesting_mode": "list", "max_items": 1, "block": {}}}});
    let schemas = json!({"shop": {"resource_schemas": {"shop_kiosk": {"block": block}}}});
    let catalog = catalog(&json!({"format_version": "1.0", "provider_schemas": schemas}).to_string());
    let code = changed_code(&catalog, &Sdk::plain(&catalog), Language::TypeScript, |_| ());
    assert_has(&code, &["door_lock?: KioskDoorLock[];"]);
}

#[test]
fn a_patch_requires_nothing_and_shares_what_is_alike() {
    assert_has(
        &with_companions(&catalog(PARCEL), Language::TypeScript),
        &[
            "super(\"kubernetes:post-office.example.com/v1:ParcelPatch\"",
            "aliases: [{ type: \"kubernetes:post-office.example.com/v1beta1:ParcelPatch\" }",
            "interface ParcelSpecStopsPatch { townName?: pulumi.Input<string | undefined>; }",
            "type ParcelSpecEnginePatch = ParcelSpecEngine;",
            "items: pulumi.Input<pulumi.Input<inputs.post_office.v1.Parcel>[]>;",
        ],
    );
}

#[test]
fn a_companion_takes_no_name_from_the_schema() {
    let catalog = widget(&object(json!({"patch": object(json!({"own": {"type": "string"}}))})));
    for language in [Language::TypeScript, Language::Python, Language::Go, Language::Java, Language::CSharp] {
        let with = with_companions(&catalog, language);
        assert_has(&with, &[if language == Language::Go { "WidgetSpecPatchType " } else { "WidgetSpecPatch_" }]);
        let is_kept = |line: &&str| line.contains("WidgetSpec") && !line.starts_with("__all__");
        assert!(code(&catalog, language).lines().filter(is_kept).all(|line| with.contains(line)), "{language:?}");
    }
}

#[test]
fn pulumi_makes_up_metadata_that_a_document_must_have() {
    let catalog = catalog(&DEPOT.replace("          properties:\n            spec:", "          required: [metadata]\n          properties:\n            metadata: {type: object}\n            spec:"));
    assert_has(&code(&catalog, Language::TypeScript), &["metadata?: pulumi.Input<"]);
    assert_has(
        &changed_code(&catalog, &Sdk::plain(&catalog), Language::TypeScript, |_| ()),
        &["metadata: ObjectMeta;"],
    );
}

#[test]
fn loose_types_let_pass_what_crd2pulumi_does() {
    let catalog = catalog(PARCEL);
    let loose = |language| changed_code(&catalog, &Sdk::new(&catalog), language, |it| it.loosen(&catalog, language));
    assert_has(
        &loose(Language::TypeScript),
        &[
            "townName?: pulumi.Input<string | undefined>;",
            "\"retry-policy\": string;",
            "engine: { [key: string]: any };",
        ],
    );
    assert_has(&loose(Language::Go), &["SecretName *string", "Status ParcelStatusPtrOutput", "Spec ParcelSpecOutput"]);
}

#[test]
fn an_integer_that_may_pass_32_bits_is_a_double_in_java_and_csharp() {
    let catalog = catalog(DEPOT);
    assert_has(
        &code(&catalog, Language::Java),
        &["Double bytes;", "List<Double> owners;", "Double serial;", "Integer doors;", "Integer port;"],
    );
    assert_has(
        &code(&catalog, Language::CSharp),
        &["double? Bytes;", "ImmutableArray<double> Owners;", "double? Serial;", "int? Doors;", "int? Port;"],
    );
    assert_has(&code(&catalog, Language::Rust), &["bytes: Option<i64>", "doors: Option<i64>"]);
}

#[test]
fn functions_and_methods_have_the_shapes_of_the_schema() {
    let catalog = catalog(CALLS);
    let expected = [
        [
            "count(args: CountArgs = {}, opts?: pulumi.InvokeOptions): Promise<number>",
            "join(right: string, left: string,",
            "light(args: RoomLightArgs = {}): void",
        ],
        [") -> int:", "def join( right: str, left: str,", "def light( __self__, *, level:"],
        ["InvokeOption) (int, error)", "Join(ctx *pulumi.Context, right string, left string,", "func (r *Room) Light("],
        ["Output<Integer> count(", "join(String right, String left)", "public void light(RoomLightArgs args)"],
        [
            "Task<int> InvokeAsync(CountArgs?",
            "InvokeAsync(string right, string left,",
            "public void Light(RoomLightArgs?",
        ],
    ];
    for (language, pieces) in Language::ALL.into_iter().zip(expected) {
        let code = code(&catalog, language);
        assert_has(&code, &pieces);
        assert!(!code.contains("CountResult ") && !code.contains("\"__self__\","), "{language:?}");
    }
}
