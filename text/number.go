package text

import (
	"regexp"
	"strconv"
	"strings"
)

var numberWords = func() map[string]int {
	small := strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve
		thirteen fourteen fifteen sixteen seventeen eighteen nineteen`)
	words := map[string]int{}
	for n, word := range small {
		words[word] = n
	}
	for i, tens := range strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety") {
		words[tens] = 20 + 10*i
		for n := 1; n <= 9; n++ {
			words[tens+"-"+small[n]] = words[tens] + n
		}
	}
	return words
}()

// scales gives powers of ten.
var scales = map[string]int{
	"hundred": 2, "thousand": 3, "lakh": 5, "million": 6, "mln": 6, "mn": 6, "crore": 7,
	"billion": 9, "bn": 9, "bln": 9, "trillion": 12,
}

// moneyScales hold only after a currency sign: "£5m" is money and "5m" a length.
var moneyScales = map[string]int{"k": 3, "m": 6, "b": 9}

var currencySigns = map[string]string{"$": "$", "us$": "$", "£": "£", "€": "€", "¥": "¥", "₹": "₹"}

// unitSpellings has, between semicolons, a unit and its other spellings. Pounds
// may be weight or money, and so stay a unit of their own.
const unitSpellings = `%, percent, per cent, pct; $, dollar, dollars, dlr, dlrs, usd, us dollars;
	€, euro, euros, eur; £, gbp, pounds sterling, stg; ¥, yen, jpy; ₹, rupee, rupees, inr; cents, cent, cts;
	francs; yuan; pesos; pounds, pound;
	km, kilometre, kilometres, kilometer, kilometers, kms; m, metre, metres, meter, meters;
	cm, centimetre, centimetres, centimeter, centimeters; mm, millimetre, millimetres, millimeter, millimeters;
	µm, μm, micrometres, micrometers; nm, nanometres, nanometers; mi, mile, miles; ft, foot, feet;
	inches, inch; yd, yard, yards; nmi, nautical miles; light-years, light years;
	km², km2, sq km, sq. km, square km, square kilometre, square kilometres, square kilometer, square kilometers;
	m², m2, sq m, square metre, square metres, square meter, square meters;
	sq mi, mi², square mile, square miles, sq miles; sq ft, square foot, square feet; ha, hectare, hectares; acres, acre;
	m³, m3, cubic metres, cubic meters; km³, km3, cubic kilometres, cubic kilometers; l, litre, litres, liter, liters;
	ml, millilitres, milliliters; gallons, gallon; barrels, barrel;
	kg, kilogram, kilograms, kilos; g, gram, grams; mg, milligram, milligrams; lb, lbs; oz, ounce, ounces;
	t, tonne, tonnes, metric tons; tons, ton;
	km/h, kph, kilometres per hour, kilometers per hour; mph, miles per hour; m/s; knots;
	°C, ° c, degrees celsius; °F, ° f, degrees fahrenheit; °, degree, degrees;
	seconds; minutes, minute, min; hours, hour; days, day; weeks, week; months, month; years, year;
	watts; kW, kilowatts; MW, megawatts; GW, gigawatts; kWh; hp, horsepower; volts; kV;
	Hz, hertz; kHz; MHz; GHz; kB, kilobytes; MB, megabytes; GB, gigabytes; TB, terabytes; kcal; calories`

// maxUnitWords is the length of the longest spelling.
const maxUnitWords = 3

// units maps a lower-case spelling to its unit.
var units = func() map[string]string {
	m := map[string]string{}
	for group := range strings.SplitSeq(unitSpellings, ";") {
		spellings := strings.Split(group, ",")
		for _, s := range spellings {
			m[strings.ToLower(strings.TrimSpace(s))] = strings.TrimSpace(spellings[0])
		}
	}
	return m
}()

// digitStyles are tried in order, so "1,200" and "1.200" are read the English way.
var digitStyles = []struct {
	pattern *regexp.Regexp
	point   string
}{
	{regexp.MustCompile(`^(\d+|[1-9]\d{0,2}((,\d{3})+|(,\d\d)+,\d{3}|([ ']\d{3})+))?(\.\d+)?$`), "."},
	{regexp.MustCompile(`^(\d+|[1-9]\d{0,2}([. ]\d{3})+)(,\d+)?$`), ","},
}

// maxValueBytes is far above the length of any number or date.
const maxValueBytes = 100

// ParseNumber returns the canonical form of a number: plain decimal digits, then
// a space and the unit if it has one. "1,200 kilometres" is "1200 km",
// "$2 billion" is "2000000000 $" and "12%" is "12 %". Units are respelled, never
// converted; an unknown one is refused.
func ParseNumber(s string) (canonical string, ok bool) {
	if len(s) > maxValueBytes {
		return "", false
	}
	s, negative := cutSign(strings.Join(strings.FieldsFunc(strings.ToLower(normalise(s)), isSpace), " "))
	unit := ""
	if i := strings.IndexAny(s, "0123456789."); i > 0 {
		if unit = currencySigns[strings.TrimSpace(s[:i])]; unit == "" {
			return "", false
		}
		s = s[i:]
	}
	digits, exponent, rest, ok := cutDigits(s)
	if !ok {
		return "", false
	}
	// Spreadsheets save large numbers as "1.5E+06".
	if power, ok := strings.CutPrefix(rest, "e"); ok && len(power) == 3 && notDigit(rune(power[0])) {
		if n, err := strconv.Atoi(power); err == nil {
			exponent, rest = exponent+n, ""
		}
	}
	for rest != "" {
		word, after, _ := strings.Cut(rest, " ")
		power := scales[word]
		if power == 0 && unit != "" {
			power = moneyScales[word]
		}
		if power == 0 {
			break
		}
		exponent, rest = exponent+power, after
	}
	if rest != "" {
		named := units[rest]
		if named == "" || unit != "" && unit != named {
			return "", false
		}
		unit = named
	}
	canonical = decimal(digits, exponent)
	if negative && canonical != "0" {
		canonical = "-" + canonical
	}
	if unit != "" {
		canonical += " " + unit
	}
	return canonical, true
}

func cutSign(s string) (rest string, negative bool) {
	for _, minus := range [...]string{"-", "−"} {
		if rest, ok := strings.CutPrefix(s, minus); ok {
			return rest, true
		}
	}
	return strings.TrimPrefix(s, "+"), false
}

// cutDigits reads the number that s starts with, as digits times ten to the exponent.
func cutDigits(s string) (digits string, exponent int, rest string, ok bool) {
	word, after, _ := strings.Cut(s, " ")
	if n, ok := numberWords[word]; ok {
		return strconv.Itoa(n), 0, after, true
	}
	rest = strings.TrimLeft(s, "0123456789.,' ")
	written := strings.TrimSpace(s[:len(s)-len(rest)])
	if allDigits(written) {
		return written, 0, rest, true
	}
	for _, style := range digitStyles {
		if written != "" && style.pattern.MatchString(written) {
			_, fraction, _ := strings.Cut(written, style.point)
			return strings.Join(strings.FieldsFunc(written, notDigit), ""), -len(fraction), rest, true
		}
	}
	return "", 0, "", false
}

func notDigit(r rune) bool { return r < '0' || r > '9' }

func allDigits(s string) bool { return s != "" && !strings.ContainsFunc(s, notDigit) }

// decimal works on the digits themselves, since floats would round them.
func decimal(digits string, exponent int) string {
	places := max(-exponent, 0)
	digits = strings.Repeat("0", places) + digits + strings.Repeat("0", max(exponent, 0))
	whole := strings.TrimLeft(digits[:len(digits)-places], "0")
	if whole == "" {
		whole = "0"
	}
	if fraction := strings.TrimRight(digits[len(digits)-places:], "0"); fraction != "" {
		return whole + "." + fraction
	}
	return whole
}
