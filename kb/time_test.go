package kb

import "testing"

func TestWhichDatesAnIntervalCovers(t *testing.T) {
	for _, c := range []struct {
		Interval
		in, out []string
	}{
		{Interval{}, []string{"0794", "2100"}, nil},
		{Interval{"0794", "1868-09", true}, []string{"0794-01-01", "1000", "1868", "1868-09-30"}, []string{"0793", "1868-10", "1900"}},
		{Interval{From: "1990-10-03"}, []string{"1990", "1990-10", "2100"}, []string{"1990-10-02", "0999"}},
		{Interval{From: "1763", Past: true}, []string{"1763-05"}, []string{"1762", "1764"}},
		{Interval{Past: true}, nil, []string{"1900"}},
	} {
		for want, dates := range map[bool][]string{true: c.in, false: c.out} {
			for _, date := range dates {
				if c.Covers(date) != want {
					t.Errorf("%q covers %s: want %v", c.Interval, date, want)
				}
			}
		}
	}
}

func TestOverlap(t *testing.T) {
	if both, ok := (Interval{"1949", "1990", true}).Overlap(Interval{From: "1960"}); !ok || both != (Interval{"1960", "1990", true}) {
		t.Errorf("got %v, %v", both, ok)
	}
	if _, ok := (Interval{Until: "1950"}).Overlap(Interval{From: "1960"}); ok {
		t.Error("facts of different times overlap")
	}
}
