// A short form of lookup for static sites. Every expression, weight and template comes from the Python
// package. It reads only the last exception of a paste and its last frame, and tries each template in turn.
const makeLookup = (data) => {
  const { HEAD, PROSE_WORDS, PAIR_SHARE, NAME_SHARE, FEWEST_TERMS, ALL_PROSE, RUNNER_UP, FRAME_ODDS, SOFTNESS } =
    data.numbers;
  const LONGEST_PASTE = 200_000;
  const expression = ([source, flags], more = "") => new RegExp(source, flags + more);
  const compiled = (more) =>
    Object.fromEntries(Object.entries(data.syntax).map(([name, rule]) => [name, expression(rule, more)]));
  const [first, each] = [compiled(""), compiled("g")];
  const frameForms = data.frames.map((form) => expression(form));
  const wordWeights = new Map(data.wordWeights);
  const entries = data.entries.map((row) => Object.fromEntries(data.entryFields.map((name, at) => [name, row[at]])));

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const weigh = (word) => wordWeights.get(word) ?? 1;
  const fade = (position) => 1 / (1 + (position / HEAD) ** 2);
  const unwrap = (lines) => lines.replace(/\s+/g, " ");
  const squash = (text) => text.replace(each.UNRELIABLE, "").toLowerCase();
  const words = (text) =>
    (text.replace(each.LINK, "").toLowerCase().match(each.WORD) ?? []).map((word) => word.replace(/(?<=.)[s_]{1,9}$/, ""));
  const pairs = (run) => run.slice(1).map((word, at) => `${run[at]} ${word}`);
  const odds = (clues) => sum(Object.entries(clues).map(([name, amount]) => data.clueWeights[name] * amount));

  const templates = data.wordings.map(([literals, claims]) => {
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
    return { literals, claims, parts, subject, chain, sentence, terms: [...terms], start: words(literals[0]) };
  });

  function read(paste) {
    const unescaped = paste.slice(-LONGEST_PASTE).replaceAll('\\"', '"').replace(each.ESCAPE_CODE, "");
    const lines = unescaped.replace(each.LINE_BREAK, "\n").replace(each.MARGIN, "").split("\n");
    const isClass = (name) => first.CLASS_ENDING.test(name) || data.ownClasses.includes(name);
    let report = { module: "", name: "", lines, frame: null };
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
        report = { module: headline[1], name: headline[2], lines: [rest], frame };
        [frame, open] = [null, true];
      } else if (open) report.lines.push(line);
    }
    return { ...report, text: report.lines.join("\n").trim() };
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
    const clues = {
      [kind]: 1,
      [`${kind} shared`]: Math.log1p(total(exact ? terms : common, 0)),
      [`${kind} explained`]: explained,
      [`${kind} opening`]: Math.log1p(opening),
    };
    if (exact) {
      clues.verbatim = walk(template.literals.map(unwrap), unwrap(` ${message.text} `)).length === parts.length;
      clues.misplaced = places[0] > 0;
      clues.complete = Boolean(parts.at(-1)) && message.squashed.length - places.at(-1) < parts.at(-1).length + 2;
    } else {
      clues[`${kind} present`] = total(common, 1) / total(terms, 1);
      if (kind === "fuzzy") {
        const lead = [...template.chain, ""].findIndex((term) => !message.terms.has(term));
        clues.lead = Math.log1p(lead);
        clues.sentence = lead >= template.sentence && template.sentence > FEWEST_TERMS;
        clues["fuzzy coverage"] = total(common, 0) / total(terms, 0);
      }
      clues.cut = kind === "partial" && message.cut;
      clues["other subject"] = Boolean(template.subject) && !message.terms.has(template.subject);
    }
    return { template, kind, clues, opening };
  }

  const raisedAt = (entry, frame) => entry.sites.some(([file, name]) => file === frame?.file && name === frame.name);

  function rank(report, signedBy) {
    const message = measure(report.text);
    const fits = templates.map((template) => fit(template, message)).filter(Boolean);
    const exactOpening = Math.max(0, ...fits.filter(({ clues }) => clues.verbatim).map(({ opening }) => opening));
    const cutOpening = Math.max(0, ...fits.filter(({ kind }) => kind === "partial").map(({ opening }) => opening));
    const namesLibrary = expression(data.mention).test(report.text);
    const ranked = fits.flatMap(({ template, kind, clues, opening }) =>
      template.claims.map(([row, name, earlier, owner]) => {
        const entry = entries[row];
        const same = data.ownClasses.includes(name) ? "same own class" : "same class";
        const rival = Math.max(exactOpening, kind === "fuzzy" ? cutOpening : 0);
        const opensNoBetter = kind === "fuzzy" ? opening <= rival : opening < rival;
        const context = {
          outdone: rival > 0 && opensNoBetter && !(clues.verbatim && opening),
          [name === report.name ? same : "other class"]: Boolean(report.name),
          foreign: Boolean(owner),
          "foreign fuzzy": Boolean(owner) && kind === "fuzzy",
          "foreign runs on": Boolean(owner) && clues.complete === false && Boolean(template.parts.at(-1)),
          verbatim: Boolean(owner) && kind === "pattern" && !clues.verbatim,
          interpreter: owner === data.interpreter && !namesLibrary,
          "sign of other owner": Boolean(signedBy) && !owner,
          earlier: Boolean(earlier),
          tests: Math.log1p(entry?.tests ?? 0),
          noted: Boolean(entry?.verdict),
          "fuzzy noted": kind === "fuzzy" && Boolean(entry?.verdict),
          "fuzzy public": kind === "fuzzy" && Boolean(entry?.public_apis),
          "same line": Boolean(entry?.sites.some(([file, , line]) => file === report.frame?.file && line === report.frame.line)),
          "same function": Boolean(entry) && raisedAt(entry, report.frame),
        };
        return { odds: odds(clues) + odds(context), kind, template, entry, earlier, owner };
      }),
    );
    const silent = entries.filter(
      (entry) => !entry.has_text && entry.error_class === report.name && raisedAt(entry, report.frame),
    );
    return [...ranked, ...silent.map((entry) => ({ odds: FRAME_ODDS, kind: "frame", entry }))]
      .filter((candidate) => candidate.odds > 0)
      .sort((one, other) => other.odds - one.odds);
  }

  // Only where the literals alone mark off values whose brackets close.
  function captured({ kind, template, entry, earlier }, wrapped) {
    if (kind !== "pattern" || earlier) return [];
    const [text, literals] = [unwrap(wrapped), template.literals.map(unwrap)];
    const places = walk(literals.with(-1, literals.at(-1).trimEnd() || "\n"), `${text}\n`);
    const values = places.slice(1).map((end, at) => text.slice(places[at] + literals[at].length, end));
    const isWhole = (value) => value && value.split(/[([{]/).length === value.split(/[)\]}]/).length;
    if (values.length !== entry.expressions.length || !values.every(isWhole)) return [];
    return values.map((value, at) => ({ expression: entry.expressions[at], value }));
  }

  const wording = ({ earlier }) => (earlier ? { message: earlier[0], firstSeen: earlier[1], lastSeen: earlier[2] } : null);

  return (paste, limit = 5) => {
    const report = read(paste);
    const headline = `${report.module}${report.name}: ${report.text}`;
    const signedBy = data.signs.find(([, sign]) => new RegExp(sign).test(headline))?.[0];
    const ranked = rank(report, signedBy);
    const [best] = ranked;
    const shown = best?.entry ? ranked.filter((one) => one.entry && one.odds >= best.odds - RUNNER_UP) : [];
    const rivals = new Map(shown.slice(0, best?.kind === "pattern" ? 1 : undefined).reverse().map((one) => [one.template, one]));
    const total = 1 + sum([...rivals.values()].map((one) => Math.exp(one.odds / SOFTNESS)));
    const matches = shown
      .filter((one, at) => shown.findIndex((other) => other.entry === one.entry) === at)
      .slice(0, limit)
      .map((candidate) => {
        const { id, slug, code, error_class, message, path, line, verdict } = candidate.entry;
        const score = Math.round((1000 * Math.exp(candidate.odds / SOFTNESS)) / total) / 1000;
        const record = { id, repo: data.repo, slug, code, errorClass: error_class || null, message };
        const found = { score, matchType: candidate.kind, values: captured(candidate, report.text) };
        return { ...record, filePath: path, lineNumber: line, ...found, verdict, wording: wording(candidate) };
      });
    const removed = best && !best.entry ? wording(best) : null;
    const owner = matches.length || removed ? null : (signedBy ?? best?.owner ?? null);
    const sentence = data.explanations[removed ? "removed" : owner ? "owner" : "unknown"];
    const explanation = matches.length ? null : sentence.replace("{}", () => removed?.lastSeen ?? owner);
    return { matches, owner, removed, explanation, datasetVersion: data.version };
  };
};
