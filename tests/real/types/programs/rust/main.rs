//! Reads each manifest into its generated type and writes it back. `kinds.rs` is written by the judge.

use serde_json::Value;

mod kinds;

/// Only a type that kube takes as a resource gets here.
fn through<K>(manifest: Value) -> Result<Value, serde_json::Error>
where
    K: kube::Resource<DynamicType = ()> + serde::Serialize + serde::de::DeserializeOwned,
{
    assert_eq!(manifest["apiVersion"], *K::api_version(&()));
    assert_eq!(manifest["kind"], *K::kind(&()));
    serde_json::to_value(serde_json::from_value::<K>(manifest)?)
}

fn main() {
    let manifests: Vec<(String, Value)> = serde_json::from_reader(std::io::stdin()).unwrap();
    let written = manifests.into_iter().map(|(kind, manifest)| {
        kinds::read_and_write(&kind, manifest).unwrap_or_else(|error| error.to_string().into())
    });
    println!("{}", Value::from_iter(written));
}
