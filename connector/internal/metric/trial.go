package metric

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engines"
	"reckon/protocol"
)

const sampleRows = 10

// Tester runs definitions on a database.
type Tester struct {
	DB database.Database
	// Run runs one statement on DB, within the caller's limits and with its audit.
	Run func(ctx context.Context, sql string) (*database.Result, error)
	// Timeout bounds each look at the schema, if it is set.
	Timeout time.Duration
}

var errSchemaTimeout = &database.Error{Fault: database.FaultTimeout, Message: "Reading the schema ran past the time limit. Try again."}

func (t Tester) describe(ctx context.Context, name string) (*database.Described, error) {
	if t.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, t.Timeout, errSchemaTimeout)
		defer cancel()
	}
	described, err := t.DB.DescribeTables(ctx, []string{name})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return described, nil
}

// Try runs a definition beside those that it rests on, and proves what it claims. It returns it with what was found out, ready to be stored.
func (t Tester) Try(ctx context.Context, others Catalog, definition protocol.Definition) (protocol.Definition, protocol.DefinitionTrial, error) {
	if err := Check(definition, t.DB.Engine()); err != nil {
		return definition, protocol.DefinitionTrial{}, err
	}
	if other, taken := others[definition.Name]; taken && (other.Table == nil) != (definition.Table == nil) {
		return definition, protocol.DefinitionTrial{}, errors.New("a table and a metric cannot share a name; choose another")
	}
	try := trial.metric
	if definition.Table != nil {
		definition.Table, try = new(*definition.Table), trial.table
		definition.Table.Engine = t.DB.Engine()
	} else {
		definition.Metric = new(*definition.Metric)
	}
	found, err := try(trial{t, others.With(definition), definition}, ctx)
	return definition, found, err
}

type trial struct {
	Tester
	catalog Catalog
	protocol.Definition
}

func (t trial) table(ctx context.Context) (found protocol.DefinitionTrial, _ error) {
	if err := t.checkNameIsFree(ctx); err != nil {
		return found, err
	}
	name := t.DB.QuoteName(t.Name)
	sample, err := t.query(ctx, "SELECT * FROM "+name+" LIMIT "+strconv.Itoa(sampleRows))
	if err != nil {
		return found, err
	}
	found.Header, found.Sample, t.Table.Header = sample.Header(), sample.Head, new(sample.Header())
	if found.Rows, err = t.count(ctx, name); err != nil {
		return found, err
	}
	if err := t.proveKey(ctx); err != nil {
		return found, err
	}
	if err := t.proveTime(ctx); err != nil {
		return found, err
	}
	for _, replaced := range t.Table.Replaces {
		described, err := t.describe(ctx, replaced)
		if err != nil {
			return found, err
		}
		rows, err := t.count(ctx, described.Tables[0].Name)
		if err != nil {
			return found, err
		}
		found.Replaced = append(found.Replaced, protocol.ReplacedTable{Name: replaced, Rows: rows, LeftOut: rows - found.Rows})
	}
	return found, nil
}

func (t trial) checkNameIsFree(ctx context.Context) error {
	_, err := t.describe(ctx, t.Name)
	if failure, ok := errors.AsType[*database.Error](err); ok && failure.Fault == database.FaultNoTable {
		return nil
	} else if err != nil {
		return err
	}
	return errHides(t.Name)
}

func (t trial) proveKey(ctx context.Context) error {
	var columns []string
	for _, name := range t.Table.Key {
		column, _, err := columnOf(t.Definition, name)
		if err != nil {
			return err
		}
		columns = append(columns, t.DB.QuoteName(column))
	}
	if columns == nil {
		return nil
	}
	repeated, err := t.count(ctx, fmt.Sprintf("(SELECT 1 AS one FROM %s GROUP BY %s HAVING count(*) > 1) AS repeated",
		t.DB.QuoteName(t.Name), strings.Join(columns, ", ")))
	if repeated > 0 {
		return fmt.Errorf("its key (%s) repeats: %d of its values are on more than one row, so a sum would count them again; "+
			"look for a join that matches several rows", strings.Join(t.Table.Key, ", "), repeated)
	}
	return err
}

func (t trial) proveTime(ctx context.Context) error {
	if t.Table.Time == "" {
		return nil
	}
	column, kind, err := columnOf(t.Definition, t.Table.Time)
	if err != nil {
		return err
	}
	unfit := fmt.Errorf("the column %s does not hold only dates or times, so it cannot place a row in a period; convert it in the SQL", column)
	writing := engines.Named(t.DB.Engine()).Writing
	if writing.NoTime == "" {
		if !slices.Contains([]protocol.ColumnType{protocol.ColumnDate, protocol.ColumnTimestamp, protocol.ColumnInstant}, kind.Type) {
			return unfit
		}
		return nil
	}
	strays, err := t.count(ctx, t.DB.QuoteName(t.Name)+" WHERE "+writing.NoTime.Of(t.DB.QuoteName(column)))
	if strays > 0 {
		return unfit
	}
	return err
}

// number is a cell that is one, plain or tagged.
var number = regexp.MustCompile(`^(?:\{"\$(?:decimal|bigint)":")?(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)(?:"\})?$`)

func (t trial) metric(ctx context.Context) (found protocol.DefinitionTrial, _ error) {
	t.Metric.OverNoRows = ""
	statement, err := t.catalog.Measure(protocol.MeasureArgs{Metrics: []string{t.Name}}, protocol.Calendar{})
	if err != nil {
		return found, err
	}
	if t.Metric.Ratio == nil {
		value, _ := t.catalog.engine().Dialect.Trim(t.Metric.Value)
		empty, err := t.query(ctx, "SELECT "+value+" FROM "+t.DB.QuoteName(t.Metric.Table)+" WHERE 1 = 0")
		if err != nil {
			return found, err
		}
		if empty.Rows != 1 {
			return found, errors.New("its value must aggregate the rows, as sum(total) or count(*) does")
		}
		if match := number.FindSubmatch(empty.Head[0][0]); match != nil {
			t.Metric.OverNoRows = string(match[1])
		}
	}
	figures, err := t.Run(ctx, statement.SQL)
	if err != nil {
		return found, err
	}
	last := len(figures.Columns) - 1
	figures.Columns[last].Declared.Format = statement.Kinds[t.Name].Format
	for _, row := range figures.Head {
		if string(row[last]) != "null" && !number.Match(row[last]) {
			return found, errors.New("its value must be a number; cast it to one")
		}
	}
	return protocol.DefinitionTrial{Header: figures.Header(), Sample: figures.Head[:min(len(figures.Head), sampleRows)]}, nil
}

func (t trial) query(ctx context.Context, sql string) (*database.Result, error) {
	expanded, _, err := t.catalog.Expand(sql)
	if err != nil {
		return nil, err
	}
	return t.Run(ctx, expanded)
}

func (t trial) count(ctx context.Context, from string) (int64, error) {
	result, err := t.query(ctx, "SELECT count(*) FROM "+from)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(string(result.Head[0][0]), 10, 64)
}
