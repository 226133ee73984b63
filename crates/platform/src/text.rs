//! Turns the bytes of any text format into text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Decodes UTF-8, UTF-16 with a byte order mark, or a Windows code page. In doubt it is Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding(bytes).decode(bytes).0
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Lines of plain ASCII tell nothing, and are nearly all of a source.
    for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
    }
    detector.guess(None, Utf8Detection::Deny)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn reads_each_way_of_saving() {
        assert_eq!(decode(b"print \"\xe9t\xe9\""), "print \"été\"");
        assert_eq!(decode("\u{feff}été".as_bytes()), "été");
        assert_eq!(decode(b"\xff\xfe\xe9\0t\0"), "ét");
        assert_eq!(decode(b"print \"\xcf\xf0\xe8\xe2\xe5\xf2, \xec\xe8\xf0\""), "print \"Привет, мир\"");
    }
}
