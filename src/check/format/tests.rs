use std::collections::BTreeMap;

use super::{dns1035_label, dns1123_subdomain, is_valid, qualified_name};

#[test]
fn formats_take_what_the_server_takes() {
    let cases: BTreeMap<String, [Vec<String>; 2]> = serde_yaml::from_str(include_str!("cases.yaml")).unwrap();
    for (format, [taken, refused]) in cases {
        taken.iter().for_each(|text| assert!(is_valid(&format, text), "{format} takes {text:?}"));
        refused.iter().for_each(|text| assert!(!is_valid(&format, text), "{format} refuses {text:?}"));
    }
}

#[test]
fn names_list_each_fault() {
    assert!(qualified_name("example.com/My_Key").is_empty() && dns1123_subdomain("1.a-b").is_empty());
    assert_eq!(dns1035_label(&"1".repeat(64)).len(), 2);
    assert_eq!(qualified_name("/a"), ["prefix part must be non-empty"]);
}
