# The words by which `reconciler inspect` knows a column. To add your own, write the same keys in a vocabulary.yml
# beside reconciler.yml.
#
# Case, spaces and punctuation do not count. A column's name is one of a meaning's names, with any of the `fillers`
# around it. A name that ends in ? often means something else, so it gives way to the others. So does a name among
# unknown words. Either way the values must fit too. The meanings that start with other_ are not read: they only
# explain a column, so that nobody is asked about it.

calls:
  caller: >
    ani, cli, clid?, caller, caller id, calling, calling line, from, src, source, orig, originating, originator,
    origin?, origination?, a number, a party, a num, a nr, a no, cnum?, cgpn, cid?, customer identifier?, msisdn?,
    extension?, anrufer, a rufnummer, quelle, von, appelant, origen, origem, llamante, chiamante, beller
  callee: >
    dnis, cld, callee, callee id, called, called station, called station id, to, dst, dest, destination, dialed, dialled, dial, term,
    terminating, termination?, b number, b party, b num, b nr, b no, cdpn, recipient, receiver, receiving,
    non charged, dnid?, number?, phone?, telephone?, did?, ddi?, ziel, zielrufnummer, b rufnummer, gewählte, rufnummer?,
    appelé, destino, llamado, destinazione, chiamato, bestemming
  lrn: lrn, location routing, routing?, rn, dest lrn, destination lrn, dnis lrn, term lrn, called lrn
  start: >
    start, started, starting, begin, setup, initiated, seize, seized, origination, date?, time?, timestamp?,
    created?, when?, beginn, startzeit, datum?, zeit?, uhrzeit?, zeitpunkt?, début, heure?, fecha?, hora?, inicio,
    data?, ora?, inizio, tijd?
  is_answered: answered, connected, success, successful, completed
  answer: answer, answered, connect, connected, connection, pickup
  end: end, ended, stop, finish, finished, disconnect, disconnected, release, released, hangup, ende, fin
  talk: talk, talking, conversation, connected, answered, actual duration, session time?, real session time, gesprächsdauer
  billed: bill, billed, billable, billing, rated, rounded, charged, chargeable
  duration: >
    duration, dur, length, seconds, secs, sec, minutes, mins, min?, elapsed, usage?, time?, quantity?, dauer, sekunden,
    minuten, durée, duración, duração, durata, duur
  charge: >
    charge, charges, charged, cost, costs, price, amount, subtotal, sales price, debit, billed?, total?, fee?, value?,
    betrag, preis, kosten, entgelt, montant, coût, prix, importe, costo, coste, precio, valor, importo, bedrag
  fees: fees, usf, usf fee, surcharge, surcharges, levy, dip fee, dip cost, lrn fee, lrn cost, cnam fee, lookup fee
  connect_fee: connect fee, connection fee, connect charge, connection charge, setup fee, setup charge, connect cost
  rate: rate, per minute, per min, cost per minute, price per minute, unit price, base price, tariff, tarif, ppm
  status: >
    status, disposition, result, outcome, dial status, answer status, state?, hangup cause?, sip code?,
    sip response?, sip status?, response code?, disconnect code?
  is_inbound: inbound, incoming
  is_outbound: outbound, outgoing
  time_zone: timezone, tz, utc offset, gmt offset
  country_code: phone code, dial code, dialing code, dialling code, country prefix, cc?
  direction: direction, dir, in out, richtung, type?, category?
  record_type: record type, service, service type, usage type, event, event type, status type, product
  vendor: vendor, carrier, supplier, provider, trunk?, gateway?
  trunk: >
    egress trunk, egress gateway, egress carrier, egress tg, outbound trunk, outgoing trunk, out trunk, dst trunk,
    destination trunk, term trunk, termination trunk, terminating trunk
  is_continued: continuation, continued
  account: account, account code, user?, customer?
  call_id: sip call id, sip id
  id: >
    record id, cdr id, bdr id, unique cdr id, transaction id, usage id, id, uuid?, guid?, sid?, unique id?, call id?,
    session id?, record?, seq?, sequence?, ref?, reference?, nr?
  invoice_id: invoice
  other_time: effective, valid from, updated, modified, birth, activated, ring, ringing, progress
  ringing: ring, ringing, alerting
  other_seconds: >
    pdd, wait, waiting, hold, queue, setup, progress, wrap up, increment, minimum, min duration, interval
  other_money: tax, vat, balance, margin, profit
  other_number: >
    id, btn, billing number, alias, imsi, imei, prefix, code, fax, from lrn, ani lrn, orig lrn, source lrn, caller lrn

rate_deck:
  prefix: >
    prefix, prefixes, code, codes, dial code, dialing code, dialling code, dial string, npanxx, 1npanxx, npanxxx,
    number plan, numbering, breakout, e164, digits, pattern, range, destination?, destinations?, number?, lrn?, vorwahl,
    indicatif, préfixe, prefijo, prefixo, prefisso
  country_code: country code, country prefix, cc, country?, landesvorwahl
  area_code: area code, area codes, city code, city codes, sub code, ndc, area?, city?, ortsvorwahl
  npa: npa, 1npa
  nxx: nxx, nxxx, exchange
  block: block, x, thousands block
  destination: >
    destination, destinations, charge band, chargeband, charge code, rate band, price band, tariff code, call type?,
    group?, breakout?, tarifzone, description?, name?, country?, region?, location?, zone?, ziel, land?, pays?, destino
  rate: >
    rate, rates, price, cost, rate initial?, charge?, tariff, per minute, per min, minute?, amount?, ppm, cpm, peak?, service charge, usd?, eur?, gbp?,
    preis, tarif, prix, precio, tarifa, costo, tariffa
  interstate_rate: inter, interstate
  intrastate_rate: intra, intrastate
  indeterminate_rate: >
    ind, indet, indeter, indeterminate, indetermined, undetermined, ij, nj, non juris, non jurisdictional, unknown
  first_rate: first rate, initial rate, first price, first minute, price 1
  connect_fee: >
    connect, connection, setup, set up, per call, on call, call setup, flagfall, connect fee, connection fee, scatto,
    ppc, verbindungsentgelt
  surcharge: >
    surcharge, surcharges, access charge, access charges, supplement, add on, zuschlag, zuschläge, surtaxe, recargo
  minimum_charge: >
    minimum charge, min charge, minimum cost, min cost, minimum price, min price, minimum?, min?, mindestentgelt
  maximum_charge: >
    maximum charge, max charge, maximum cost, max cost, maximum price, max price, maximum?, max?, cap, capped at
  from_second: from second, from sec, start second, step from, step start, interval start, group interval start, from?
  increments: increments, billing, billing increments, charge period, pulse, rounding, takt, taktung
  first_increment: >
    first, initial, init, first increment, initial increment, first interval, initial interval, interval 1, min,
    minimum, min duration, min dur, min time, init block
  next_increment: >
    next, subsequent, succ, successive, subs, additional, next increment, subsequent increment, next interval, interval n, increment,
    inc, incr, interval, billing block
  effective_from: effective, eff, effective from, valid from, validity, start, from, activation, date?, gültig ab
  effective_to: effective to, valid to, valid until, valid till, valid through, till, thru, end, until, to, stop, expiry, expires, expiration, gültig bis
  notified_on: notified, notice, notification, issued, issue, sent, published, announced, mitteilung
  origin_prefix: origin, origination, originating, a number, caller
  origin: >
    origin, origins, origin group, origin zone, origin set, origination, origination group, originating, a number,
    a number group, caller, caller group, cli, cli group, herkunft, origine
  time_band: time band, band, time of day, tod, period?
  direction: direction
  status: status, change, changes, action, indicator, comment?, comments?, remark?, remarks?, notes?
  is_blocked: blocked, forbidden, barred, reject, disabled, discontinued, deleted
  is_enabled: enabled, active, allowed
  time_zone: timezone, tz
  unpriced_term: >
    nocharge time, disconnect charge, grace, grace time, included seconds, free seconds
  other_seconds: to second, to sec, until second, step to, interval end, to?
  other_money: old, previous, prev, change, difference, diff, delta, variance, percent, asr, acd
  other_number: id, lata, ocn, tier, mcc, mnc, priority, weight, precedence, strip, prepend, row, length
  other_time: created, updated, modified

# In the name of a column of rates, or in a cell.
time_bands:
  peak: peak, day, daytime, business hours, hauptzeit, heures pleines, punta
  off-peak: off peak, evening, night, nebenzeit, heures creuses, valle
  weekend: weekend, wkend, wochenende

# The same. `other` is every caller that no other row names, and `invalid` is a missing or malformed caller id.
origins:
  other: >
    others, rest of world, rest of the world, row, non eea, from non eea, non eu, nicht ewr, default, all, all other,
    all others, all origins, other origins, any
  invalid: invalid cli, no cli, missing cli, anonymous, withheld, unknown cli, blank cli

invoice:
  invoice_id: invoice, bill?, document?, rechnung, rechnungsnummer
  issued_on: issued, issue, invoice date, bill date, date?
  period_start: start, from, period start, period from
  period_end: end, to, period end, period to
  line_type: line type, type, charge type, item type, category
  description: description, details, detail, item?
  number: did, ddi, tn, phone, telephone, msisdn, number?
  amount: amount, line total, total?, charge?, charges?, betrag
  currency: currency
  reference: reference
  destination: destination, country, zone, route
  quantity: quantity, qty, units, minutes, mins, volume, count?
  unit_price: unit price, unit cost, rate, price?, price each
  other_money: tax, vat, balance

usage_log:
  occurred_at: occurred, sent, submitted, date?, time?, timestamp?, created?, when?
  unit: unit, type?, message type?, kind?, channel?, service?, product?, event?
  quantity: quantity, qty, count, units
  segments: segments, num segments, segment count, parts, message parts, sms count
  body: body, message text, message body, sms text, text?, message?
  media: media, num media, media count, attachments
  event_id: event id, message id, msg id, id, sid?, uuid?
  vendor: vendor, carrier?, supplier, provider
  charge: price, cost, charge
  time_zone: timezone, tz
  other_id: invoice, prefix

inventory:
  number: did, ddi, tn, phone, telephone, e164, msisdn, number?, rufnummer
  vendor: vendor, carrier, supplier, provider
  account: account, account code, user?, customer?
  held_from: held from, activated, activation, acquired, purchased, start, from, since, created?
  held_until: held until, released, release, disconnected, cancelled, end, until, to
  monthly_rent: mrc, rent, rental, monthly, recurring, per month, cost?, price?
  other_money: setup, nrc, per minute, per min, connect, connection, increment

# Words that change nothing, for each sort of value.
fillers:
  flag: is, was, call, calls, flag
  number: msisdn, call, number, num, no, nr, nummer, numero, phone, telephone, tel, party, digits, e164, full, user
  time: call, date, time, stamp, timestamp, at, on, of, utc, gmt, local, epoch, unix, zeit, datum, billing
  seconds: >
    call, total, time, duration, dur, in, s, sec, secs, second, seconds, ms, msec, millis, milliseconds, min, mins,
    minute, minutes, hhmmss, mmss
  increment: in, s, sec, secs, second, seconds, billing, bill, time, duration, dur, increment, rate
  money: >
    call, total, net, new, rate, price, cost, charge, fee, amount, per, min, minute, in, usd, eur, gbp, cad, aud, chf,
    euro, cent, cents, pence, ex, excl, vat, jurisdiction, buy, sell
  prefix: dial, dialing, dialling, dialed, destination, dest, full, code, codes, prefix, prefixes, s
  text: call, name
  id: call, id, no, nr, number

# Words that rule a name out, when it is found among unknown words.
contrary:
  flag: by, time, date, count
  number: name, ip, host, port, country, state, city, lata, ocn, type, code, prefix, id, context, channel, trunk, dn
  time: zone, offset
  seconds: rate, cost, price, amount, code, id, number, count, type, usd, eur, gbp
  increment: cost, price, charge, fee
  money: id, code, type, plan, name, number, center, centre, duration, seconds, currency, old, previous, prev
  prefix: id, name, iso, tech, technical, currency, zip, postal
  text: id, code, ip
  id: parent, account, user, customer, caller, callee, lead, list, campaign, tenant

# A column of types that has one of these holds the units of a usage log.
units: sms, mms, rcs, whatsapp, segment, cnam, lrn, dip, lookup, fax

# In a column that gives a row's type, these mark the rows that are no finished calls.
not_calls: sms, mms, text, data, gprs, start, beg, begin, upd, update, interim, interim-update, alive
