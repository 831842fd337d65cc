//! The fields of `apiextensions.k8s.io/v1`, and of Crossplane's XRDs.

use crate::check::decode::Shape::{
    self, Any, Bytes, Flag, Int32, Int64, List, Map, Named, Number, OrFlag, OrList, Struct, Text, Time,
};
use crate::check::metadata::OBJECT_META;

pub static CRD: Shape = Struct(&[
    ("apiVersion", Text),
    ("kind", Text),
    ("metadata", Named(&OBJECT_META)),
    ("spec", Named(&SPEC)),
    (
        "status",
        Struct(&[("conditions", List(&CONDITION)), ("acceptedNames", Named(&NAMES)), ("storedVersions", List(&Text))]),
    ),
]);

static SPEC: Shape = Struct(&[
    ("group", Text),
    ("names", Named(&NAMES)),
    ("scope", Text),
    ("versions", List(&VERSION)),
    ("conversion", Named(&CONVERSION)),
    ("preserveUnknownFields", Flag),
]);

static CONVERSION: Shape = Struct(&[("strategy", Text), ("webhook", Named(&WEBHOOK))]);

pub static XRD: Shape = Struct(&[
    ("apiVersion", Text),
    ("kind", Text),
    ("metadata", Named(&OBJECT_META)),
    ("spec", Named(&XRD_SPEC)),
    ("status", Any),
]);

static XRD_SPEC: Shape = Struct(&[
    ("group", Text),
    ("names", Named(&NAMES)),
    ("claimNames", Named(&NAMES)),
    ("scope", Text),
    ("versions", List(&XRD_VERSION)),
    ("conversion", Named(&CONVERSION)),
    ("connectionSecretKeys", List(&Text)),
    ("defaultCompositeDeletePolicy", Text),
    ("defaultCompositionUpdatePolicy", Text),
    ("defaultCompositionRef", Struct(&[("name", Text)])),
    ("enforcedCompositionRef", Struct(&[("name", Text)])),
    ("defaultCompositionRevisionSelector", Struct(&[("matchLabels", Map(&Text)), ("matchExpressions", List(&Any))])),
    ("metadata", Struct(&[("labels", Map(&Text)), ("annotations", Map(&Text))])),
]);

static XRD_VERSION: Shape = Struct(&[
    ("name", Text),
    ("served", Flag),
    ("referenceable", Flag),
    ("schema", Struct(&[("openAPIV3Schema", Any)])),
    ("subresources", Struct(&[("scale", Named(&SCALE))])),
    ("additionalPrinterColumns", List(&COLUMN)),
    ("deprecated", Flag),
    ("deprecationWarning", Text),
]);

pub static NAMES: Shape = Struct(&[
    ("plural", Text),
    ("singular", Text),
    ("shortNames", List(&Text)),
    ("kind", Text),
    ("listKind", Text),
    ("categories", List(&Text)),
]);

static CONDITION: Shape =
    Struct(&[("type", Text), ("status", Text), ("lastTransitionTime", Time), ("reason", Text), ("message", Text)]);

static WEBHOOK: Shape = Struct(&[
    ("clientConfig", Struct(&[("url", Text), ("service", Named(&SERVICE)), ("caBundle", Bytes)])),
    ("conversionReviewVersions", List(&Text)),
]);

static SERVICE: Shape = Struct(&[("namespace", Text), ("name", Text), ("path", Text), ("port", Int32)]);

static VERSION: Shape = Struct(&[
    ("name", Text),
    ("served", Flag),
    ("storage", Flag),
    ("schema", Struct(&[("openAPIV3Schema", Named(&SCHEMA))])),
    ("subresources", Struct(&[("status", Struct(&[])), ("scale", Named(&SCALE))])),
    ("additionalPrinterColumns", List(&COLUMN)),
    ("selectableFields", List(&Struct(&[("jsonPath", Text)]))),
    ("deprecated", Flag),
    ("deprecationWarning", Text),
]);

static SCALE: Shape = Struct(&[("specReplicasPath", Text), ("statusReplicasPath", Text), ("labelSelectorPath", Text)]);

static COLUMN: Shape = Struct(&[
    ("name", Text),
    ("type", Text),
    ("format", Text),
    ("description", Text),
    ("priority", Int32),
    ("jsonPath", Text),
]);

pub static SCHEMA: Shape = Struct(&[
    ("type", Text),
    ("description", Text),
    ("properties", Map(&SCHEMA)),
    ("items", OrList(&SCHEMA)),
    ("required", List(&Text)),
    ("additionalProperties", OrFlag(&SCHEMA)),
    ("format", Text),
    ("default", Any),
    ("enum", List(&Any)),
    ("pattern", Text),
    ("nullable", Flag),
    ("minimum", Number),
    ("maximum", Number),
    ("exclusiveMinimum", Flag),
    ("exclusiveMaximum", Flag),
    ("multipleOf", Number),
    ("minLength", Int64),
    ("maxLength", Int64),
    ("minItems", Int64),
    ("maxItems", Int64),
    ("minProperties", Int64),
    ("maxProperties", Int64),
    ("allOf", List(&SCHEMA)),
    ("anyOf", List(&SCHEMA)),
    ("oneOf", List(&SCHEMA)),
    ("not", Named(&SCHEMA)),
    ("x-kubernetes-preserve-unknown-fields", Flag),
    ("x-kubernetes-embedded-resource", Flag),
    ("x-kubernetes-int-or-string", Flag),
    ("x-kubernetes-list-map-keys", List(&Text)),
    ("x-kubernetes-list-type", Text),
    ("x-kubernetes-map-type", Text),
    ("x-kubernetes-validations", List(&VALIDATION)),
    ("title", Text),
    ("example", Any),
    ("externalDocs", Struct(&[("description", Text), ("url", Text)])),
    ("uniqueItems", Flag),
    ("id", Text),
    ("$schema", Text),
    ("$ref", Text),
    ("patternProperties", Map(&SCHEMA)),
    ("dependencies", Map(&Any)),
    ("additionalItems", OrFlag(&SCHEMA)),
    ("definitions", Map(&SCHEMA)),
]);

static VALIDATION: Shape = Struct(&[
    ("rule", Text),
    ("message", Text),
    ("messageExpression", Text),
    ("reason", Text),
    ("fieldPath", Text),
    ("optionalOldSelf", Flag),
]);
