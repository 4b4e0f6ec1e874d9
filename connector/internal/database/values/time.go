package values

import "time"

const (
	wholeSeconds = len("2025-03-01 10:00:00")
	microseconds = ".000000"
)

// Timestamp appends a time, printed as SQL prints it, as fixed-width text that sorts in time order:
// 2025-03-01T10:00:00.123456Z, with more places if it has them. One with an offset is moved to UTC. What has no such
// form (infinity, BC, a year past 9999, MySQL's zero and partial dates) stays as it was printed.
func (w *Writer) Timestamp(text []byte) { w.LocalTimestamp(text, nil) }

// LocalTimestamp is Timestamp for an instant that was printed with no offset. toUTC finds it from its wall clock.
func (w *Writer) LocalTimestamp(text []byte, toUTC func(wall time.Time) time.Time) {
	if len(text) < wholeSeconds || !isCalendarDate(text) {
		w.Text(text)
		return
	}
	end := wholeSeconds
	for end < len(text) && (text[end] == '.' || isDigit(text[end])) {
		end++
	}
	seconds, fraction := text[:wholeSeconds], text[wholeSeconds:end]
	offset, ok := readOffset(text[end:])
	if offset != 0 || toUTC != nil {
		moment := wallClock(text).Add(-offset)
		if toUTC != nil {
			moment = toUTC(moment)
		}
		// This layout has a fast path.
		var moved [len(time.RFC3339)]byte
		seconds = moment.AppendFormat(moved[:0], time.RFC3339)[:wholeSeconds]
		ok = ok && 1 <= moment.Year() && moment.Year() <= 9999
	}
	if !ok {
		w.Text(text)
		return
	}
	start := len(w.buf) + 1
	w.buf = append(w.buf, `"0000-00-00T00:00:00.000000Z"`...)
	copy(w.buf[start:], seconds)
	if len(fraction) > len(microseconds) {
		w.buf = append(append(w.buf[:start+wholeSeconds], fraction...), `Z"`...)
	} else {
		copy(w.buf[start+wholeSeconds:], fraction)
	}
	w.buf[start+len(time.DateOnly)] = 'T'
}

// readOffset reads nothing, +09, -03:30 or, from before a place had standard time, +09:18:59.
func readOffset(text []byte) (offset time.Duration, ok bool) {
	if len(text) == 0 {
		return 0, true
	}
	if len(text)%3 != 0 || len(text) > len("+09:18:59") || text[0] != '+' && text[0] != '-' {
		return 0, false
	}
	for at, unit := 1, time.Hour; at < len(text); at, unit = at+3, unit/60 {
		if !isDigit(text[at]) || !isDigit(text[at+1]) {
			return 0, false
		}
		offset += time.Duration(pair(text, at)) * unit
	}
	if text[0] == '-' {
		offset = -offset
	}
	return offset, true
}

func pair(text []byte, at int) int { return int(text[at]-'0')*10 + int(text[at+1]-'0') }

func wallClock(text []byte) time.Time {
	return time.Date(pair(text, 0)*100+pair(text, 2), time.Month(pair(text, 5)), pair(text, 8), pair(text, 11), pair(text, 14), pair(text, 17), 0, time.UTC)
}

func isCalendarDate(text []byte) bool {
	if text[4] != '-' {
		return false
	}
	year, month, day := pair(text, 0)*100+pair(text, 2), pair(text, 5), pair(text, 8)
	if year == 0 || month == 0 || day == 0 {
		return false
	}
	return day <= 28 || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
}
