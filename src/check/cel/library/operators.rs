//! Arithmetic, comparison and membership. The interpreter itself runs those that need not evaluate every operand.

use std::sync::Arc;

use super::{Call, Fault, Meter, Outcome, Value, calendar};

pub const SIGNATURES: &str = "\
    ?: | bool T T | T
    && || | bool bool | bool
    ! @not_false | bool | bool
    == != | T T | bool
    + | X X | X | bytes double duration int list(T) string uint
    + | duration timestamp | timestamp
    + - | timestamp duration | timestamp
    - | X X | X | double duration int uint
    - | timestamp timestamp | duration
    - | X | X | double int
    * / | X X | X | double int uint
    % | X X | X | int uint
    < <= > >= | X X | bool | bool string bytes timestamp duration
    < <= > >= | int X | bool | int double uint
    < <= > >= | uint X | bool | uint double int
    < <= > >= | double X | bool | double int uint
    [] | list(T) int | T
    [] | map(T,U) T | U
    [?] | X int | optional(T) | list(T) optional(list(T))
    [?] | X T | optional(U) | map(T,U) optional(map(T,U))
    [] | optional(list(T)) int | optional(T)
    [] | optional(map(T,U)) T | optional(U)
    in | T X | bool | list(T) map(T,U)
    @insert | map(T,U) T U | map(T,U)
    @insert | map(T,U) map(T,U) | map(T,U)";

pub fn call(call: &Call, arguments: &[Value], meter: &mut Meter) -> Outcome<Option<Value>> {
    if let ("+", [a, b]) = (&*call.function, arguments) {
        meter.build(a.weight().saturating_add(b.weight()))?;
    }
    apply(&call.function, arguments)
}

pub fn apply(operator: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    use Value::{Bool, Bytes, Double, Duration, Int, List, Map, String, Timestamp, Uint};
    Ok(Some(match (operator, arguments) {
        ("!", [Bool(value)]) => Bool(!value),
        ("==", [Value::Quantity(_), Value::Quantity(sum)]) if sum.is_sum => {
            return Err(Fault::error("no such overload: a sum of quantities cannot follow `==`; use `compareTo`"));
        }
        ("==" | "!=", [a, b]) => Bool(a.equals(b) == (operator == "==")),
        ("<" | "<=" | ">" | ">=", [a, b]) => {
            return Ok(a.compare(b).map(|order| {
                Bool(if order.is_eq() { operator.ends_with('=') } else { order.is_lt() == operator.starts_with('<') })
            }));
        }
        ("in", [item, List(list)]) => Bool(list.items.iter().any(|own| own.equals(item))),
        ("in", [key, Map(map)]) => Bool(map.get(key).is_some()),
        ("-", [Int(number)]) => Int(narrow(-i128::from(*number))?),
        ("-", [Double(number)]) => Double(-number),
        ("+", [String(a), String(b)]) => Value::string([&**a, &**b].concat()),
        ("+", [Bytes(a), Bytes(b)]) => Bytes([&**a, &**b].concat().into()),
        ("+", [List(a), List(b)]) => List(Arc::new(a.joined(b))),
        ("+" | "-" | "*" | "/" | "%", [Int(a), Int(b)]) => Int(integer(operator, *a, *b)?),
        ("+" | "-" | "*" | "/" | "%", [Uint(a), Uint(b)]) => Uint(integer(operator, *a, *b)?),
        ("+" | "-", [Duration(a), Duration(b)]) => Duration(integer(operator, *a, *b)?),
        ("+", [Double(a), Double(b)]) => Double(a + b),
        ("-", [Double(a), Double(b)]) => Double(a - b),
        ("*", [Double(a), Double(b)]) => Double(a * b),
        ("/", [Double(a), Double(b)]) => Double(a / b),
        ("+", [Timestamp(time), Duration(shift)] | [Duration(shift), Timestamp(time)]) => {
            calendar::shifted(*time, *shift)?
        }
        ("-", [Timestamp(time), Duration(shift)]) => calendar::shifted(*time, shift.saturating_neg())?,
        ("-", [Timestamp(a), Timestamp(b)]) => Duration((a.utc - b.utc).num_nanoseconds().ok_or_else(overflow)?),
        _ => return Ok(None),
    }))
}

fn overflow() -> Fault {
    Fault::error("integer overflow")
}

pub fn narrow<T: TryFrom<i128>>(number: i128) -> Outcome<T> {
    T::try_from(number).map_err(|_| overflow())
}

fn integer<T: Into<i128> + TryFrom<i128>>(operator: &str, a: T, b: T) -> Outcome<T> {
    let (a, b) = (a.into(), b.into());
    narrow(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a.saturating_mul(b),
        _ if b == 0 => return Err(Fault::error(if operator == "/" { "division by zero" } else { "modulus by zero" })),
        "/" => a / b,
        // The remainder overflows whenever the quotient does.
        _ => narrow::<T>(a / b).map(|_| a % b)?,
    })
}
