//! One kind of line end, so that lines can be counted.

use std::io::{self, Read};

/// Far above any real row, and low enough that input without line ends is refused at once.
const MAX_LINE_BYTES: usize = 16 << 20;

/// Turns CR and CR LF into LF, and ends the last line.
pub(super) struct LineFeeds<R> {
    source: R,
    after_return: bool,
    line_bytes: usize,
}

impl<R> LineFeeds<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, after_return: false, line_bytes: 0 }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut kept = 0;
        while kept == 0 && !buffer.is_empty() {
            let mut count = self.source.read(buffer)?;
            if count == 0 {
                if self.line_bytes == 0 {
                    break;
                }
                (buffer[0], count) = (b'\n', 1);
            }
            for index in 0..count {
                let byte = buffer[index];
                if !(byte == b'\n' && self.after_return) {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    self.line_bytes = if buffer[kept] == b'\n' { 0 } else { self.line_bytes + 1 };
                    kept += 1;
                }
                self.after_return = byte == b'\r';
            }
            if self.line_bytes > MAX_LINE_BYTES {
                return Err(io::Error::other(format!(
                    "a line is longer than the limit of {} MiB",
                    MAX_LINE_BYTES >> 20
                )));
            }
        }
        Ok(kept)
    }
}
