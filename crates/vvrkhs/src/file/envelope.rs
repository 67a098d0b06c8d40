//! The frame around a model's bytes: a signature, the format's version, the length, and a checksum.

use std::io::Read;

use super::{FORMAT_VERSION, FileError, MAX_BYTES};

/// As in PNG, the first byte is not ASCII and the last are a line end, so a transfer as text shows.
const SIGNATURE: [u8; 8] = *b"\x89VVRKH\r\n";
const HEADER_BYTES: usize = 28;

pub(super) fn seal(payload: &[u8]) -> Result<Vec<u8>, FileError> {
    let length = payload.len() as u64;
    if length > MAX_BYTES {
        return Err(FileError::TooLarge { bytes: length });
    }
    let checksum = crc32fast::hash(payload).to_le_bytes();
    let header =
        [&SIGNATURE[..], &FORMAT_VERSION.to_le_bytes(), &length.to_le_bytes(), &checksum].concat();
    Ok([&header[..], &crc32fast::hash(&header).to_le_bytes(), payload].concat())
}

/// The version and the payload. Memory grows with the bytes that arrive, never with what the header claims.
pub(super) fn open(mut source: impl Read) -> Result<(u32, Vec<u8>), FileError> {
    let mut read = |limit: u64| {
        let mut bytes = Vec::new();
        source.by_ref().take(limit).read_to_end(&mut bytes).map(|_| bytes)
    };
    let header = read(HEADER_BYTES as u64)?;
    if header.iter().zip(SIGNATURE).any(|(byte, expected)| *byte != expected) {
        return Err(FileError::NotAModel);
    }
    if header.len() < HEADER_BYTES {
        return Err(FileError::CutShort {
            bytes: header.len() as u64,
            expected: HEADER_BYTES as u64,
        });
    }
    let field = |start: usize, end: usize| {
        header[start..end].iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
    };
    let (version, length, checksum) = (field(8, 12) as u32, field(12, 20), field(20, 24));
    // The version is read first, since a later format may lay out everything after it differently.
    if version > FORMAT_VERSION {
        return Err(FileError::Newer { version });
    }
    // The header's own checksum tells a changed length from a file that was cut short.
    if field(24, 28) != u64::from(crc32fast::hash(&header[..24])) {
        return Err(FileError::Altered);
    }
    if length > MAX_BYTES {
        return Err(FileError::TooLarge { bytes: length });
    }
    let payload = read(length + 1)?;
    let [bytes, expected] =
        [payload.len() as u64, length].map(|length| length + HEADER_BYTES as u64);
    if bytes < expected {
        Err(FileError::CutShort { bytes, expected })
    } else if bytes > expected || checksum != u64::from(crc32fast::hash(&payload)) {
        Err(FileError::Altered)
    } else {
        Ok((version, payload))
    }
}
