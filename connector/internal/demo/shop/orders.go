package shop

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	day         = 24 * time.Hour
	daysOfTrade = 365
	daysToShip  = 4
	daysToPay   = 30
)

// shipperDelays is the mean number of days that each shipper takes beyond the first.
var shipperDelays = []float64{1.0, 1.4, 1.9, 2.8}

type sizes struct{ Customers, Products int }

type order struct {
	ID, Customer, Shipper int
	Placed, ShipBy, Due   string
	Shipped, Settled      *string
}

type line struct{ Order, Product, Quantity int }

// trade draws the shop's history up to end.
type trade struct {
	*rand.Rand
	sizes
	end time.Time
}

func generate(counts sizes, end time.Time) (orders []order, lines []line) {
	t := trade{Rand: rand.New(rand.NewPCG(7, 411)), sizes: counts, end: end}
	for i, placed := range t.orderTimes() {
		orders = append(orders, t.order(i+1, placed))
		lines = append(lines, t.lines(i+1)...)
	}
	return orders, lines
}

// orderTimes fall in American office hours, and grow more frequent over the year.
func (t trade) orderTimes() []time.Time {
	times := make([]time.Time, Orders)
	for i := range times {
		daysAgo := 1 + int(daysOfTrade*math.Pow(t.Float64(), 1.15))
		times[i] = t.end.AddDate(0, 0, -daysAgo).Add(13*time.Hour + days(t.Float64()*10/24))
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

func (t trade) order(id int, placed time.Time) order {
	customer, shipper := t.popular(t.Customers), t.popular(len(shipperDelays))
	due := placed.Add(daysToPay * day)
	return order{
		ID: id, Customer: customer, Shipper: shipper,
		Placed:  placed.Format(time.RFC3339),
		ShipBy:  placed.Add(daysToShip * day).Format(time.RFC3339),
		Shipped: t.ifPast(placed.Add(days(1 + t.ExpFloat64()*shipperDelays[shipper-1]))),
		Due:     due.Format(time.RFC3339),
		Settled: t.settlement(customer, due),
	}
}

// settlement makes every fifth customer a slow payer, and leaves a few orders unpaid.
func (t trade) settlement(customer int, due time.Time) *string {
	chanceLate, meanDelay := 0.12, 5.0
	if customer%5 == 4 {
		chanceLate, meanDelay = 0.55, 12.0
	}
	switch chance := t.Float64(); {
	case chance < 0.015:
		return nil
	case chance < chanceLate:
		return t.ifPast(due.Add(days(0.5 + t.ExpFloat64()*meanDelay)))
	default:
		return t.ifPast(due.Add(-days(t.Float64() * 20)))
	}
}

func (t trade) lines(orderID int) []line {
	var lines []line
	for range 1 + t.IntN(5) {
		product := t.popular(t.Products)
		if !slices.ContainsFunc(lines, func(l line) bool { return l.Product == product }) {
			lines = append(lines, line{Order: orderID, Product: product, Quantity: t.popular(16)})
		}
	}
	return lines
}

// popular picks from 1 to n, favouring the low numbers.
func (t trade) popular(n int) int {
	return 1 + int(float64(n)*math.Pow(t.Float64(), 1.4))
}

// ifPast is null for what has not happened yet.
func (t trade) ifPast(at time.Time) *string {
	if at.After(t.end) {
		return nil
	}
	return new(at.Format(time.RFC3339))
}

func days(n float64) time.Duration {
	return time.Duration(n * float64(day)).Truncate(time.Minute)
}
