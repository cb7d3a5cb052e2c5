/* Procedures that every script uses to print C++. A format is a number of bits: 24 or 53. */
prec = 300!;
verbosity = 0!;

procedure literal(value, format) {
  var text;
  display = hexadecimal!;
  if value == 0 then text = "0.0" else text = "" @ round(value, format, RN);
  display = decimal!;
  if format == 24 then text = text @ "f";
  return text;
};

procedure wide_literal(value, format, high_bits) {
  var high;
  high = round(value, high_bits, RN);
  return "{" @ literal(high, format) @ ", " @ literal(value - high, format) @ "}";
};

/* Prints name<T>(), the value as a Wide whose high part leaves `spare` low bits clear. */
procedure emit_constant(name, value, float_spare, double_spare) {
  print("template <Real T> TRINE_HD TRINE_INLINE constexpr Wide<T> " @ name @ "() {");
  print("if constexpr (is_float<T>) { return " @ wide_literal(value, 24, 24 - float_spare) @ "; }");
  print("else { return " @ wide_literal(value, 53, 53 - double_spare) @ "; } }\n");
};

/* Prints name(v), the polynomial P in v = x^step with `terms` coefficients that minimises the
   relative distance from f to leading + x^first * P on the domain. */
procedure fit(name, format, terms, f, leading, first, step, domain) {
  var type, orders, formats, p, text, i, worst, point;
  if format == 24 then type = "float" else type = "double";
  orders = [||];
  formats = [||];
  for i from 0 to terms - 1 do {
    orders = orders :. (first + i * step);
    formats = formats :. format;
  };
  p = fpminimax(f, orders, formats, domain, relative, floating, leading);
  worst = 0;
  for i from 0 to 2000 do {
    point = inf(domain) + (sup(domain) - inf(domain)) * (i + 2^-20) / (2000 + 2^-18);
    worst = max(worst, round(abs((p / f - 1)(point)), 24, RU));
  };
  text = "";
  for i in orders do text = text @ ", " @ literal(coeff(p - leading, i), format);
  print("// Within a relative 2^-" @ floor(-log2(worst)) @ ".");
  print("TRINE_HD TRINE_INLINE " @ type @ " " @ name @ "(" @ type @ " v) {");
  print("return polynomial(v" @ text @ "); }\n");
};

procedure fit_both(name, float_terms, double_terms, f, leading, first, step, domain) {
  fit(name, 24, float_terms, f, leading, first, step, domain);
  fit(name, 53, double_terms, f, leading, first, step, domain);
};

/* value as the sum of a Wide in that format. */
procedure wide(value, format) {
  var high;
  high = round(value, format, RN);
  return high + round(value - high, format, RN);
};
