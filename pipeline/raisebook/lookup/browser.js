// A short form of lookup for static sites. Every expression, weight and template comes from the Python
// package. It reads only the last exception of a paste and its last frame, and tries each template in turn.
const makeLookup = (data) => {
  const { HALF_WEIGHT_POSITION, PROSE_WORDS, PAIR_SHARE, NAME_SHARE, FEWEST_TERMS, ALL_PROSE } = data.numbers;
  const { RUNNER_UP_GAP, FRAME_ODDS, TEMPERATURE } = data.numbers;
  const LONGEST_PASTE = 200_000;
  const expression = ([source, flags], more = "") => new RegExp(source, flags + more);
  const compiled = (more) =>
    Object.fromEntries(Object.entries(data.syntax).map(([name, rule]) => [name, expression(rule, more)]));
  const [first, each] = [compiled(""), compiled("g")];
  const frameForms = data.frames.map((form) => expression(form));
  const wordWeights = new Map(data.wordWeights);
  const records = data.records.map((row) => Object.fromEntries(data.recordFields.map((name, at) => [name, row[at]])));

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const weigh = (word) => wordWeights.get(word) ?? 1;
  const fade = (position) => 1 / (1 + (position / HALF_WEIGHT_POSITION) ** 2);
  const unwrap = (lines) => lines.replace(/\s+/g, " ");
  const squash = (text) => text.replace(each.UNRELIABLE, "").toLowerCase();
  const words = (text) =>
    (text.replace(each.LINK, "").toLowerCase().match(each.WORD) ?? []).map((word) => word.replace(/(?<=.)[s_]{1,9}$/, ""));
  const pairs = (run) => run.slice(1).map((word, at) => `${run[at]} ${word}`);
  const odds = (features) => sum(Object.entries(features).map(([name, amount]) => data.featureWeights[name] * amount));

  const templates = data.templates.map(([literals, owners]) => {
    const terms = new Map();
    let position = 0;
    for (const run of literals.map(words)) {
      const add = (term, at, weight) => terms.has(term) || terms.set(term, [weight, weight * fade(position + at)]);
      run.forEach((word, at) => add(word, at, weigh(word)));
      pairs(run).forEach((pair, at) => add(pair, at, PAIR_SHARE * (weigh(run[at]) + weigh(run[at + 1]))));
      position += run.length;
    }
    const parts = literals.map(squash);
    parts.push(parts.pop().replace(/[.,:;!?]+$/, ""));
    const subject = words(literals[0].match(first.SUBJECT)?.[1] ?? "")[0];
    const chain = literals.map(words).flatMap((run) => [...run.slice(0, 1), ...pairs(run)]);
    const sentence = words(literals.join("{}").split(first.SENTENCE_END)[0]).length;
    return { literals, owners, parts, subject, chain, sentence, terms: [...terms], start: words(literals[0]) };
  });

  function read(paste) {
    const unescaped = paste.slice(-LONGEST_PASTE).replaceAll('\\"', '"').replace(each.ESCAPE_CODE, "");
    const lines = unescaped
      .replace(each.LINE_BREAK, "\n")
      .replace(each.INLINE_FRAME, '\nFile "')
      .replace(each.MARGIN, "")
      .split("\n");
    const isClass = (name) => first.CLASS_ENDING.test(name) || data.ownClasses.includes(name);
    let error = { module: "", name: "", lines, frame: null };
    let [frame, open] = [null, false];
    for (const line of lines.map((text) => text.trim())) {
      const place = frameForms.map((form) => line.match(form)).find(Boolean);
      const headline = [...line.matchAll(each.HEADLINE)].findLast(
        (found) => isClass(found[2]) && !first.CODE_BEFORE_CLASS.test(line.slice(0, found.index).slice(-12)),
      );
      if (place) frame = { file: place[1].split(/[/\\]/).pop(), line: +place[2], name: place[3]?.split(".").pop() };
      if (place || first.DIVIDER.test(line)) open = false;
      else if (headline && (frame || !open)) {
        const rest = line.slice(headline.index + headline[0].length);
        error = { module: headline[1], name: headline[2], lines: [rest], frame };
        [frame, open] = [null, true];
      } else if (open) error.lines.push(line);
    }
    return { ...error, text: error.lines.join("\n").trim() };
  }

  function measure(text) {
    const run = words(text);
    const prose = new Map();
    const bare = [1, 2, 3, 4].reduce((rest) => rest.replace(each.VALUE_LIKE, " "), text);
    for (const [at, word] of words(bare).slice(0, PROSE_WORDS).entries()) {
      if (!prose.has(word)) prose.set(word, weigh(word) * fade(at) * (/[\d_]/.test(word) ? NAME_SHARE : 1));
    }
    const [terms, total] = [new Set([...run, ...pairs(run)]), sum([...prose.values()]) || 1];
    return { text, run, prose, total, terms, squashed: squash(text), cut: first.ELLIPSIS.test(text) };
  }

  // The places of the parts that occur in order, up to the first that does not.
  function walk(parts, text) {
    const places = [];
    let end = 0;
    for (const part of parts) {
      const at = text.indexOf(part, end);
      if (at < 0) break;
      places.push(at);
      end = at + part.length;
    }
    return places;
  }

  function fit(template, message) {
    const { parts, terms } = template;
    const common = terms.filter(([term]) => message.terms.has(term));
    if (!common.length) return null;
    const places = walk(parts, message.squashed);
    const exact = places.length === parts.length;
    if (!exact && common.length < FEWEST_TERMS) return null;
    const total = (list, column) => sum(list.map(([, weights]) => weights[column]));
    const explained = sum(common.map(([term]) => message.prose.get(term) ?? 0)) / message.total;
    const differs = template.start.findIndex((word, at) => word !== message.run[at]);
    const opening = sum(template.start.slice(0, differs < 0 ? undefined : differs).map(weigh));
    const stump = message.squashed.replace(first.ELLIPSIS, "");
    const isPrefix = parts[0].startsWith(stump) || (stump.startsWith(parts[0]) && places.length > !parts[0]);
    const kind = exact ? "pattern" : isPrefix && (message.cut || explained > ALL_PROSE) ? "partial" : "fuzzy";
    const features = {
      [kind]: 1,
      [`${kind} shared`]: Math.log1p(total(exact ? terms : common, 0)),
      [`${kind} explained`]: explained,
      [`${kind} opening`]: Math.log1p(opening),
    };
    if (exact) {
      features.verbatim = walk(template.literals.map(unwrap), unwrap(` ${message.text} `)).length === parts.length;
      features.misplaced = places[0] > 0;
      features.complete = Boolean(parts.at(-1)) && message.squashed.length - places.at(-1) < parts.at(-1).length + 2;
    } else {
      features[`${kind} present`] = total(common, 1) / total(terms, 1);
      if (kind === "fuzzy") {
        const lead = [...template.chain, ""].findIndex((term) => !message.terms.has(term));
        features.lead = Math.log1p(lead);
        features.sentence = lead >= template.sentence && template.sentence > FEWEST_TERMS;
        features["fuzzy coverage"] = total(common, 0) / total(terms, 0);
      }
      features.cut = kind === "partial" && message.cut;
      features["other subject"] = Boolean(template.subject) && !message.terms.has(template.subject);
    }
    return { template, kind, features, opening };
  }

  const raisedAt = (record, frame) => record.sites.some(([file, name]) => file === frame?.file && name === frame.name);

  function rank(error, wordedBy) {
    const message = measure(error.text);
    const fits = templates.map((template) => fit(template, message)).filter(Boolean);
    const exactOpening = Math.max(0, ...fits.filter(({ features }) => features.verbatim).map(({ opening }) => opening));
    const cutOpening = Math.max(0, ...fits.filter(({ kind }) => kind === "partial").map(({ opening }) => opening));
    const namesLibrary = expression(data.mention).test(error.text);
    const ranked = fits.flatMap(({ template, kind, features, opening }) =>
      template.owners.map(([row, name, earlier, owner]) => {
        const record = records[row];
        const same = data.ownClasses.includes(name) ? "same own class" : "same class";
        const rival = Math.max(exactOpening, kind === "fuzzy" ? cutOpening : 0);
        const opensNoBetter = kind === "fuzzy" ? opening <= rival : opening < rival;
        const context = {
          outdone: rival > 0 && opensNoBetter && !(features.verbatim && opening),
          [name === error.name ? same : "other class"]: Boolean(error.name),
          foreign: Boolean(owner),
          "foreign fuzzy": Boolean(owner) && kind === "fuzzy",
          "foreign runs on": Boolean(owner) && features.complete === false && Boolean(template.parts.at(-1)),
          verbatim: Boolean(owner) && kind === "pattern" && !features.verbatim,
          interpreter: owner === data.interpreter && !namesLibrary,
          "sign of other owner": Boolean(wordedBy) && !owner,
          earlier: Boolean(earlier),
          tests: Math.log1p(record?.tests ?? 0),
          noted: Boolean(record?.has_note),
          "fuzzy noted": kind === "fuzzy" && Boolean(record?.has_note),
          "fuzzy public": kind === "fuzzy" && Boolean(record?.public_apis),
          "same line": Boolean(record?.sites.some(([file, , line]) => file === error.frame?.file && line === error.frame.line)),
          "same function": Boolean(record) && raisedAt(record, error.frame),
        };
        return { odds: odds(features) + odds(context), kind, template, record, earlier, owner };
      }),
    );
    const silent = records.filter(
      (record) => !record.has_text && record.error_class === error.name && raisedAt(record, error.frame),
    );
    return [...ranked, ...silent.map((record) => ({ odds: FRAME_ODDS, kind: "frame", record }))]
      .filter((candidate) => candidate.odds > 0)
      .sort((one, other) => other.odds - one.odds);
  }

  // Only where the literals alone mark off values whose brackets close.
  function captured({ kind, template, record, earlier }, wrapped) {
    if (kind !== "pattern" || earlier) return [];
    const [text, literals] = [unwrap(wrapped), template.literals.map(unwrap)];
    const places = walk(literals.with(-1, literals.at(-1).trimEnd() || "\n"), `${text}\n`);
    const values = places.slice(1).map((end, at) => text.slice(places[at] + literals[at].length, end));
    const isWhole = (value) => value && value.split(/[([{]/).length === value.split(/[)\]}]/).length;
    if (values.length !== record.expressions.length || !values.every(isWhole)) return [];
    return values.map((value, at) => ({ expression: record.expressions[at], value }));
  }

  const wording = ({ earlier }) => (earlier ? { message: earlier[0], firstSeen: earlier[1], lastSeen: earlier[2] } : null);

  return (paste, limit = 5) => {
    const error = read(paste);
    const headline = `${error.module}${error.name}: ${error.text}`;
    const wordedBy = data.ownerPatterns.find(([, sign]) => new RegExp(sign).test(headline))?.[0];
    const ranked = rank(error, wordedBy);
    const [best] = ranked;
    const shown = best?.record ? ranked.filter((one) => one.record && one.odds >= best.odds - RUNNER_UP_GAP) : [];
    const rivals = new Map(shown.slice(0, best?.kind === "pattern" ? 1 : undefined).reverse().map((one) => [one.template, one]));
    const total = 1 + sum([...rivals.values()].map((one) => Math.exp(one.odds / TEMPERATURE)));
    const matches = shown
      .filter((one, at) => shown.findIndex((other) => other.record === one.record) === at)
      .slice(0, limit)
      .map((candidate) => {
        const { id, slug, code, error_class, message, path, line, verdict, lowered, written_for } = candidate.record;
        const score = Math.round((1000 * Math.exp(candidate.odds / TEMPERATURE)) / total) / 1000;
        const named = { id, repo: data.repo, slug, code, errorClass: error_class || null, message };
        const found = { score, matchType: candidate.kind, values: captured(candidate, error.text) };
        const text = { verdict, lowered, writtenFor: written_for };
        return { ...named, filePath: path, lineNumber: line, ...found, ...text, wording: wording(candidate) };
      });
    const removed = best && !best.record ? wording(best) : null;
    const owner = matches.length || removed ? null : (wordedBy ?? best?.owner ?? null);
    const sentence = data.explanations[removed ? "removed" : owner ? "owner" : "unknown"];
    const explanation = matches.length ? null : sentence.replace("{}", () => removed?.lastSeen ?? owner);
    return { matches, owner, removed, explanation, datasetVersion: data.version };
  };
};
