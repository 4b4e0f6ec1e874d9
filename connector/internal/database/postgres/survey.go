package postgres

import (
	"github.com/lib/pq"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/zones"
)

const zoneDiffersSQL = `SELECT bool_or(extract(timezone FROM to_timestamp(moment)) <> ahead) FROM unnest($1::bigint[], $2::bigint[]) m (moment, ahead)`

func (s *backend) Survey() (*database.Survey, error) {
	var moments, offsets []int64
	for _, moment := range zones.Moments(s.target.BusinessZone(), zones.LastYear()) {
		moments, offsets = append(moments, moment.Unix()), append(offsets, int64(zones.Offset(moment)))
	}
	var differs bool
	if err := s.conn.Exec("SET LOCAL TimeZone TO DEFAULT"); err != nil {
		return nil, s.fault(err)
	}
	if err := s.conn.Get(&differs, zoneDiffersSQL, pq.Array(moments), pq.Array(offsets)); err != nil {
		return nil, s.fault(err)
	}
	survey := &database.Survey{}
	if differs {
		survey.OtherZone = s.wire.status["TimeZone"]
	}
	tables, err := s.securedTables(false)
	if err != nil {
		return nil, s.fault(err)
	}
	for _, table := range tables {
		if table.Filtered {
			survey.Restricted = append(survey.Restricted, table.Name)
		}
		if table.Filtered && table.Closed {
			survey.Hidden = append(survey.Hidden, table.Name)
		}
	}
	return survey, nil
}
