//! Numbers to text and back, as the original's C library does it.

/// The library works out this many digits, then rounds those half away from zero.
const KNOWN_DIGITS: usize = 17;

/// The digits of a positive number, and the power of ten of the first.
struct Decimal {
    digits: Vec<u8>,
    exponent: i32,
}

impl Decimal {
    fn new(value: f64) -> Self {
        let text = format!("{:.*e}", KNOWN_DIGITS - 1, value.abs());
        let (mantissa, exponent) = text.split_once('e').expect("a finite number has an exponent");
        Self {
            digits: mantissa.bytes().filter(u8::is_ascii_digit).collect(),
            exponent: exponent.parse().unwrap_or(0),
        }
    }

    fn rounded(mut self, keep: i32) -> Self {
        let up = usize::try_from(keep)
            .ok()
            .and_then(|keep| self.digits.get(keep))
            .is_some_and(|&digit| digit >= b'5');
        self.digits.truncate(keep.max(0) as usize);
        if up {
            while self.digits.pop_if(|digit| *digit == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(digit) => *digit += 1,
                None => (self.digits, self.exponent) = (vec![b'1'], self.exponent + 1),
            }
        }
        while self.digits.pop_if(|digit| *digit == b'0').is_some() {}
        self
    }

    fn write_positional(&self, text: &mut String, decimals: i32) {
        for power in (-decimals..=self.exponent.max(0)).rev() {
            if power == -1 {
                text.push('.');
            }
            let digit = usize::try_from(self.exponent - power).ok().and_then(|index| self.digits.get(index));
            text.push(char::from(digit.copied().unwrap_or(b'0')));
        }
    }
}

fn non_finite(value: f64) -> Option<String> {
    let text = if value.is_nan() {
        "-1.#IND"
    } else if value > 0.0 {
        "1.#INF"
    } else {
        "-1.#INF"
    };
    (!value.is_finite()).then(|| text.to_owned())
}

fn sign(value: f64) -> String {
    if value.is_sign_negative() { "-".to_owned() } else { String::new() }
}

/// `%.Ng`, with three digits in an exponent.
pub(crate) fn general(value: f64, significant: i32) -> String {
    if value != 0.0 && f64::from(value as i32) == value {
        return (value as i32).to_string();
    }
    non_finite(value).unwrap_or_else(|| {
        let Decimal { digits, exponent } = Decimal::new(value).rounded(significant);
        let scientific = exponent < -4 || exponent >= significant;
        let shown = Decimal { digits, exponent: if scientific { 0 } else { exponent } };
        let mut text = sign(value);
        shown.write_positional(&mut text, (shown.digits.len() as i32 - 1 - shown.exponent).max(0));
        if scientific {
            text += &format!("e{exponent:+04}");
        }
        text
    })
}

/// `%.Nf`.
pub(crate) fn fixed(value: f64, decimals: i32) -> String {
    non_finite(value).unwrap_or_else(|| {
        let decimal = Decimal::new(value);
        let keep = decimal.exponent + 1 + decimals;
        let mut text = sign(value);
        decimal.rounded(keep).write_positional(&mut text, decimals);
        text
    })
}

/// The decimal number that the text starts with, after any white space; 0 if there is none.
pub(crate) fn leading_number(text: &[u8]) -> f64 {
    // Most numbers in text are short and whole, and a double float holds those exactly.
    let add_digit =
        |value: i64, byte: &u8| byte.is_ascii_digit().then(|| value * 10 + i64::from(byte - b'0'));
    if text.len() < 16
        && let Some(whole) = text.iter().try_fold(0, add_digit)
    {
        return whole as f64;
    }
    let text = text.trim_ascii_start();
    let digits_end =
        |from: usize| from + text.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
    let sign_end = |from: usize| from + usize::from(matches!(text.get(from), Some(b'+' | b'-')));
    let mut end = digits_end(sign_end(0));
    if text.get(end) == Some(&b'.') {
        end = digits_end(end + 1);
    }
    if matches!(text.get(end), Some(b'e' | b'E')) && digits_end(sign_end(end + 1)) > sign_end(end + 1) {
        end = digits_end(sign_end(end + 1));
    }
    str::from_utf8(&text[..end]).ok().and_then(|number| number.parse().ok()).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn general_form() {
        let cases = [
            (0.0, "0"),
            (-0.0, "-0"),
            (0.25, "0.25"),
            (1e12, "1e+012"),
            (-1.5e-5, "-1.5e-005"),
            (0.9999999999999, "1"),
        ];
        for (value, text) in cases {
            assert_eq!(general(value, 12), text);
        }
    }

    #[test]
    fn halves_round_away_from_zero() {
        let cases = [
            (2.5, 0, "3"),
            (0.5, 0, "1"),
            (0.04, 1, "0.0"),
            (0.006, 2, "0.01"),
            (0.0004, 2, "0.00"),
            (-99.96, 1, "-100.0"),
        ];
        for (value, decimals, text) in cases {
            assert_eq!(fixed(value, decimals), text);
        }
    }

    #[test]
    fn reads_only_the_leading_number() {
        for (text, value) in [(" -1.5e2x", -150.0), ("7e", 7.0), (".", 0.0), ("inf", 0.0), ("+.5.5", 0.5)] {
            assert_eq!(leading_number(text.as_bytes()), value);
        }
    }
}
