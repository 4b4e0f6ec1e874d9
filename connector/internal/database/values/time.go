package values

import "time"

const (
	wholeSeconds = len("2025-03-01 10:00:00")
	microseconds = ".000000"
)

// Timestamp appends a UTC or zoneless time, printed as SQL prints it, as fixed-width text that
// sorts in time order: 2025-03-01T10:00:00.123456Z. What has no such form (infinity,
// BC, a year past 9999, MySQL's zero and partial dates) stays as it was printed.
func (w *Writer) Timestamp(text []byte) {
	if len(text) < wholeSeconds || !isCalendarDate(text) {
		w.Text(text)
		return
	}
	end := wholeSeconds
	for end < len(text) && (text[end] == '.' || isDigit(text[end])) {
		end++
	}
	fraction, zone := text[wholeSeconds:end], text[end:]
	if len(fraction) > len(microseconds) || len(zone) > 0 && string(zone) != "+00" {
		w.Text(text)
		return
	}
	start := len(w.buf) + 1
	w.buf = append(w.buf, `"0000-00-00T00:00:00.000000Z"`...)
	copy(w.buf[start:], text[:end])
	w.buf[start+len(time.DateOnly)] = 'T'
}

func isCalendarDate(text []byte) bool {
	if text[4] != '-' {
		return false
	}
	pair := func(at int) int { return int(text[at]-'0')*10 + int(text[at+1]-'0') }
	year, month, day := pair(0)*100+pair(2), pair(5), pair(8)
	if year == 0 || month == 0 || day == 0 {
		return false
	}
	return day <= 28 || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
}
