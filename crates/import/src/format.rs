//! Tells a file's format by its content.

use crate::Error;

/// How far into a file a telltale key is sought.
const OPENING_BYTES: usize = 1024;

const SAVE_XGBOOST: &str = "call `save_model(\"model.ubj\")` on the model, and give that file";
const SAVE_LIGHTGBM: &str = "call `save_model(\"model.txt\")` on the booster, and give that file";
const UNPICKLE: &str = "load it in Python, and call `treecast.convert(model).save(\"model.json\")`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Treecast,
    XgboostJson,
    XgboostUbjson,
    Lightgbm,
    Onnx,
}

impl Format {
    /// The format of `bytes`. One that people try by mistake is refused by name.
    pub fn of(bytes: &[u8]) -> Result<Self, Error> {
        let opening = &bytes[..bytes.len().min(OPENING_BYTES)];
        let has = |text: &str| opening.windows(text.len()).any(|part| part == text.as_bytes());
        let (what, instead) = match opening.trim_ascii_start() {
            [b't', b'r', b'e', b'e', b'\n' | b'\r', ..] => return Ok(Self::Lightgbm),
            [b'{', b'L' | b'l' | b'I' | b'U' | b'i', ..] => return Ok(Self::XgboostUbjson),
            [b'{', ..] if has("\"treecast_format\"") => return Ok(Self::Treecast),
            [b'{', ..] if has("\"generic_param\"") => ("XGBoost's configuration", SAVE_XGBOOST),
            [b'{', ..] if has("\"learner\"") && has("\"attributes\"") => {
                return Ok(Self::XgboostJson);
            }
            [b'{', ..] if has("\"max_feature_idx\"") => ("LightGBM's JSON dump", SAVE_LIGHTGBM),
            _ if opening.starts_with(b"CBM1") || has("\"features_info\"") => {
                ("a CatBoost model", "save it with `format=\"onnx\"`")
            }
            [b'{', ..] => return Ok(Self::Treecast),
            [b'[' | b'b' | b'0', ..] if has("nodeid") || has("0:[") || has("0:leaf=") => {
                ("XGBoost's dump, which lacks the base score and objective", SAVE_XGBOOST)
            }
            [0x80, 2..=5, ..] => ("a pickle or joblib file", UNPICKLE),
            [b'c', ..] if has("_reconstructor\n") => ("a pickle or joblib file", UNPICKLE),
            [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..] => ("a compressed joblib file", UNPICKLE),
            [0x1f, 0x8b, ..]
            | [b'P', b'K', 3, 4, ..]
            | [b'B', b'Z', b'h', ..]
            | [0xfd, b'7', b'z', b'X', b'Z', ..]
            | [0x28, 0xb5, 0x2f, 0xfd, ..] => ("a compressed file", "unpack it first"),
            [b'<', ..] if has("PMML") => ("PMML", "give the file of the library that trained it"),
            // Only the binary format puts a name straight after its 64-bit length.
            _ if ["\0\0\0gbtree", "\0\0\0dart", "\0\0\0gblinear"].into_iter().any(has) => (
                "XGBoost's old binary format",
                "load it in XGBoost 3.0 or earlier, and call `save_model(\"model.ubj\")`",
            ),
            // The version of the format, then the key of one of the fields that may follow it.
            [0x08, 1..=0x7f, 0x12 | 0x1a | 0x22 | 0x28 | 0x32 | 0x3a | 0x42, ..] => {
                return Ok(Self::Onnx);
            }
            _ => return Err(Error::Unknown),
        };
        Err(Error::unsupported(what, instead))
    }
}
