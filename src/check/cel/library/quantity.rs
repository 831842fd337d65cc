//! Resource quantities such as `500m` and `1.5Gi`.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Call, Fault, Meter, Outcome, Value};

pub const SIGNATURES: &str = "\
    quantity | string | Quantity
    isQuantity | string | bool
    sign .asInteger | Quantity | int
    .isInteger | Quantity | bool
    .asApproximateFloat | Quantity | double
    .isGreaterThan .isLessThan | Quantity Quantity | bool
    .compareTo | Quantity Quantity | int
    .add .sub | Quantity X | Quantity | Quantity int";

const NANO: i64 = -9;
const TOO_LARGE: Fault = Fault::Unjudged("a quantity has more than 38 digits");

/// `digits` times ten to the `exponent`.
#[derive(Debug, Clone, Copy)]
pub struct Quantity {
    digits: i128,
    exponent: i64,
    /// Whether the server would hold it in a big decimal, which it never calls an integer, whatever its value.
    is_big: bool,
    /// The server cannot take the result of `add` or `sub` on the right of `==`.
    pub is_sum: bool,
}

fn scaled(digits: i128, exponent: i64) -> Option<i128> {
    if digits == 0 { Some(0) } else { 10_i128.checked_pow(exponent.try_into().ok()?)?.checked_mul(digits) }
}

/// The powers of two and of ten that a suffix stands for.
fn parse_suffix(suffix: &str) -> Option<(u32, i64)> {
    if let Some(index) = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|known| *known == suffix) {
        return Some((10 * (index as u32 + 1), 0));
    }
    match ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|known| *known == suffix) {
        Some(index) => Some((0, NANO + 3 * index as i64)),
        None => Some((0, (suffix.strip_prefix(['e', 'E'])?.parse::<i64>().ok()? as i32).into())),
    }
}

impl Quantity {
    fn parse(text: &str) -> Outcome<Self> {
        let invalid = || Fault::error(format!("{text:?} is not a quantity"));
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (number, suffix) =
            unsigned.split_at(unsigned.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count());
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let (bits, power) = parse_suffix(suffix).ok_or_else(invalid)?;
        let exponent = power - fraction.len() as i64;
        let whole_length = whole.trim_start_matches('0').len().max(1);
        let is_big = if bits == 0 {
            whole_length + fraction.len() > 18 || exponent < NANO
        } else {
            !fraction.is_empty() || whole_length + bits as usize * 3 / 10 > 14
        };
        if text.is_empty() || fraction.contains('.') || is_big && whole.is_empty() && fraction.is_empty() {
            return Err(invalid());
        }
        let digits =
            format!("0{whole}{fraction}").parse::<i128>().ok().and_then(|digits| digits.checked_mul(1 << bits));
        let mut quantity = Self { digits: digits.ok_or(TOO_LARGE)?, exponent, is_big, is_sum: false };
        if exponent < NANO {
            let unit = scaled(1, NANO - exponent).unwrap_or(i128::MAX);
            quantity.digits = quantity.digits / unit + i128::from(quantity.digits % unit != 0);
            quantity.exponent = NANO;
        }
        let largest_binary = Self { digits: i64::MAX.into(), exponent: 0, ..quantity };
        if bits > 0 && quantity.compare(&largest_binary).is_gt() {
            quantity = largest_binary;
        }
        Ok(if text.starts_with('-') { quantity.negated() } else { quantity })
    }

    fn negated(self) -> Self {
        Self { digits: self.digits.saturating_neg(), ..self }
    }

    /// Both numbers' digits at the smaller exponent, where they fit.
    fn aligned(&self, other: &Self) -> [Option<i128>; 2] {
        [self, other].map(|each| scaled(each.digits, each.exponent - self.exponent.min(other.exponent)))
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        match self.aligned(other) {
            [Some(ours), Some(theirs)] => ours.cmp(&theirs),
            [None, _] => self.digits.cmp(&0),
            [_, None] => 0.cmp(&other.digits),
        }
    }

    fn add(self, other: Self) -> Outcome<Self> {
        let is_big = self.is_big || other.is_big;
        if self.digits == 0 || other.digits == 0 {
            return Ok(Self { is_big, is_sum: true, ..if other.digits == 0 { self } else { other } });
        }
        let [Some(ours), Some(theirs)] = self.aligned(&other) else { return Err(TOO_LARGE) };
        let digits = ours.checked_add(theirs).ok_or(TOO_LARGE)?;
        let is_big = is_big || [ours, theirs, digits].into_iter().any(|digits| i64::try_from(digits).is_err());
        Ok(Self { digits, exponent: self.exponent.min(other.exponent), is_big, is_sum: true })
    }

    fn as_integer(&self) -> Option<i64> {
        scaled(self.digits, self.exponent).filter(|_| !self.is_big && self.exponent >= 0)?.try_into().ok()
    }

    /// Rounds twice, as the server does.
    fn as_double(&self) -> f64 {
        let in_nanos = scaled(self.digits, self.exponent - NANO).filter(|_| self.is_big);
        let (digits, exponent) = in_nanos.map_or((self.digits, self.exponent), |digits| (digits, NANO));
        digits as f64 * if exponent < 0 { 1.0 / 10_f64.powi(-exponent as i32) } else { 10_f64.powi(exponent as i32) }
    }
}

pub fn call(call: &Call, arguments: &[Value], _: &mut Meter) -> Outcome<Option<Value>> {
    use Value::{Bool, Int, String};
    let sum = |a: &Quantity, b: Quantity| {
        a.add(if call.function == "add" { b } else { b.negated() }).map(|sum| Value::Quantity(Arc::new(sum)))
    };
    Ok(Some(match (&*call.function, arguments) {
        ("quantity", [String(text)]) => Value::Quantity(Arc::new(Quantity::parse(text)?)),
        ("isQuantity", [String(text)]) => Bool(!matches!(Quantity::parse(text), Err(Fault::Error(_)))),
        ("sign", [Value::Quantity(a)]) => Int(a.digits.signum() as i64),
        ("isInteger", [Value::Quantity(a)]) => Bool(a.as_integer().is_some()),
        ("asInteger", [Value::Quantity(a)]) => {
            Int(a.as_integer().ok_or_else(|| Fault::error("the quantity is not an integer"))?)
        }
        ("asApproximateFloat", [Value::Quantity(a)]) => Value::Double(a.as_double()),
        ("add" | "sub", [Value::Quantity(a), Value::Quantity(b)]) => sum(a, **b)?,
        ("add" | "sub", [Value::Quantity(a), Int(b)]) => {
            sum(a, Quantity { digits: (*b).into(), exponent: 0, is_big: false, is_sum: false })?
        }
        (method, [Value::Quantity(a), Value::Quantity(b)]) => super::comparison(method, a.compare(b)),
        _ => return Ok(None),
    }))
}
