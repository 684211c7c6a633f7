# The words that the readers know. Each entry is a pattern, and sees its text in lower case, without accents, and with one
# space for each run of anything but letters and digits. A feed overrules them with `columns`, `line_types` and `total`.

# Parts of the patterns, which stand for their names in braces.
parts:
  tax: '\b(tax|taxes|salestax|vat|v a t|[csi]?gst|utgst|[hpqs]st|excise|cess|mw ?st|ust|\w*steuer(betrag)?|tva|t v a|tps|tvq|tvh|iva|i v a|ig[vi]c?|itbis|impuestos?|impost[oae]s?|btw|b t w|moms|mva|alv|dph|kdv|ppn|afa|podatek)\b'
  with_tax: '\b((inc|incl|including|inclusive( of)?|inclusief|inkl|inklusive|with|after|mit|met|con|com|avec|med) (all |applicable |gesetzl\w* |\d+ )*{tax}|{tax}( \d+)* (included|inclusive|incl|inclus\w*|incluid\w+|comprises?|inbegrepen|enthalten)|ttc|t t c|tvac)\b'
  without_tax: '\b((ex|exc|excl|excluding|exclusive( of)?|exclusief|exkl|ekskl|before|pre|without|net of|ohne|vor|hors|avant|sans|sin|sem|senza|zonder|bez) {tax}|{tax} (excluded|exclusive|excl|exclus\w*|base|basis)|ht|h t|htva)\b'
  total: '(totals?|totaal(bedrag)?|totale|totalt|summe|summa|gesamt(summe|preis)?|razem|suma|celkem|yhteensa|toplam|jumlah)'
  levy: '\b(surcharges?|levy|levies|assessments?|f?usf|universal service|e?911|regulatory|recovery|trs)\b'
  fee: '(\bfees?\b|{levy})'
  once: '\b(nrcs?|otc|non ?recurring|one ?(time|off)|set ?up|install\w*|activation|port(ing|ability| ins?| outs?)|late|interest|finance|penalty|early termination|commitment|shortfall|einmalig\w*)\b'
  service: '\b(sms|mms|messag\w+|data|cnam|lrn|dips?)\b'
  rent: '\b((line|number|did|monthly)?(rentals?|rent)|mrcs?|(monthly)?recurring(charges?)?|subscriptions?|grundgebuhr\w*|monatlich\w*|abonnements?)\b'
  calls: 'usage|calls?|calling|traffic|voice|minutes|termination|origination|long distance|callcharges?|usagecharges?|(call|voice)usage|verbindung\w+|communications'
  call_detail: 'charges?|fees?|monthly|domestic|local|national|international|mobile|toll free|(in|out)bound|sip|and'
  credit: '^less\b|\b(credits?|creditnote|refunds?|discounts?|adjustments?|rebates?|goodwill|waivers?|promotions?|gutschrift|rabatt|remise|avoir|nachlass|abschlage|korting|descuentos?|descontos?|sconto)\b'
  afterwords: '( (received|applied|made|thank you|thanks|on|as of|as at|at|from|of|by|via|due|since|through|to date)\b.*| \d.*)?$'
  code: 'code|prefix|destination|dest|rate|route|breakout'
  currency: 'usd|eur|gbp|cad|aud|nzd|chf|sek|nok|dkk|pln|zar|inr|jpy|brl|mxn|sgd|hkd|aed|czk|ron|huf|myr|idr|php|kes|ngn|pkr|sar'
  invoice: '(tax )?invoice|rechnungs?|facture|fa[ck]?t+ura( vat)?|factuur|lasku'
  credit_note: '(tax )?(credit ?(note|memo|memorandum|invoice|nota)|gutschrifts?|(facture d.?)?avoir|nota d[ei] credito|kreditnota|stornorechnung)'
  number: '[- .]*((number|nummer|numero|numer|num|nbr|no|nr|id|ref(erence)?)\b\.?( ?#)?|n ?[°o]\.?|n\.|#)'

# In wholesale, origination is calls to our numbers and termination is calls that we send. A switch means the opposite
# by a bare originating and terminating, so those say nothing.
directions:
  inbound: '^(i|mt|mtc|missed)$|\bin$|inbound|\b(in bound|incoming|received|origination|trunking originating|mobile terminated)\b'
  outbound: '^(o|mo|moc|placed|dialed|dialled|made)$|\bout$|outbound|\b(out bound|outgoing|termination|trunking terminating|mobile originated)\b'

# A deck's words for a code that ends. A lone D is as often a decrease.
deleted: '^((to be|pending|{code}) )*(deleted?|deletion|del|removed?|removal|closed?|block(ed)?|barred|withdrawn|discontinued|terminated|expired|cancell?ed)( {code}s?)?$'
# The names of the columns, beside `status`, in which such words are looked for.
status_columns: [change, action, changes, change type, change indicator, change status, rate status, code status, rate change,
  code change, indicator, comment, comments, remark, remarks, notes]

# The lines of a table that are no records. These patterns see a cell with its punctuation.
other_lines:
  total: '\W*((grand|sub|invoice|page|daily|file|report|zwischen|end)\W?)?({total}|sum)(?![^\W\d_])|\W*(amount|balance) due\b'
  # The word alone, at the start of a row. This must be valid RE2.
  bare_total: '^\W*(grand |sub.?)?totals?[\s:"]*($|[,;\t|])'
  subtotal: '\W*(sub|page|daily|zwischen|balance)'
  header: '(h|hdr|header)$'
  closing: '\W*(end of (file|report|data|list)\b|(end|eof)\W*$|trailer\b|(t|trl)$|page \d|(generated|exported|printed)\b|((record|row|call) ?count|(number of )?(records|rows|calls))\W*\d*$|\d[\d,.]* (records?|rows?|calls?)\b)'
  # Each group is the count of records.
  count: '(?:records?|rows?|calls?|count|trailer)\W{0,3}(\d[\d,]*)\W*$|(?<![\d.:])(\d[\d,]*) (?:records?|rows?|calls?)\b|^(?-i:T|TRL) (\d{1,7}|0\d+)$'

# A line's type, where a column of types states it. The first that fits gives it.
types:
  - surcharge: '\b(credit card|debit)\b'
  - credit: '{credit}'
  - surcharge: '{tax}.*{fee}|{fee}.*{tax}'
  - tax: '{tax}'
  - surcharge: '{once}|{service}'
  - rental: '{rent}'
  - usage: '^(({call_detail}) )*({calls})( ({calls}|{call_detail}))*$'
  - rental: '^(monthly|fixed) (charges?|fees?|services?( charges?)?)$'
  - surcharge: '{fee}'

# These change nothing in the label of a total or the name of a column. Nor do numbers, dates and months.
fillers: '\b({currency}|euros?|rs|kr|zl|us|in|en|the|your|our|is|of|for|on|or|by|now|please|de|du|la|le|votre|van|der|des|di|della|da|billed|billable|rated|\d\w*)\b'

# What an amount is, by its label without the fillers. The first that fits gives it. Any other amount may be a line.
amounts:
  # Amounts that are for information only.
  note: '\b(due|pay|payable|total|amount) (if paid )?after( due| date|$)|\bif (not )?(paid|received)\b|\bcredit limit\b|\b(you|total) sav(ed?|ings?)\b|\bin words\b|\bcapital( social)?$|\bexchange rate\b|^(incl|including|includes|inkl|which|davon|darin|dont|waarvan|cui)\b(?!.*{tax})'
  carried: '^(page |sub ?total |total |amount )?((brought|carried) (forward|fwd|over|(to|from) )|[bc] (f|fwd)\b)|^(continued|ubertrag|a reporter|report$|transport bladzijde|running total|page (sub ?)?total)'
  rounding: '^(round(ing|ed)?( off| adjustment| amount)?|arrondi|rundung\w*|afronding|redondeo|arrotondamento)$'
  # The total before tax.
  subtotal: '^((sub|sous|zwischen|delvis) ?{total}|subtota\w+( {without_tax})?|zwischensumme netto|{total}( \w+){1,2} {without_tax}|{total} (net|taxable) (amount|value)|(positions|netto\w*|waren)(summe|betrag|wert)|(net|netto|neto|taxable|{total}) (net|netto|neto|amount net|taxable)|(net|netto|neto|taxable)( amount| charges| value| total| worth)?|untaxed amount|(base |totale )?imponi?bi?le|(\w+ ){0,3}({total}|amount|montant|prix|importe|bedrag|\w*betrag|\w*summe)( \w+)? {without_tax}( .*)?|{without_tax})$'
  # The three sorts of total, from the one that says most.
  current: '^((total )?(current|new) (\w+ ly |month s |month |monthly |period |invoice |billing )?(charges?|amount|activity|bill|invoice)( due| total| amount)?|(current|new) (invoice )?total( due)?|(total )?(charges |amount |due |cost )?this (invoice|bill|period|month|statement|billing period)( s)?( charges| total| bill)?|(total )?(invoice|bill) (total|amount|value)|net (invoice|bill) amount|(total )?charges (billing )?(period|month)|total (invoiced?|(monthly )?bill|mois|a facturar|credit( note| amount)?)|credit (note )?total|gross (total|amount|worth)|total gross|({total} )?brutto(\w*betrag|summe)?|rechnungs(betrag|summe|endbetrag)|gesamt(rechnungs)?betrag|gutschrifts?betrag|factuur(bedrag|totaal)|({total}|montant|importe)( total)? (cette )?(facture|fa[c]?t+ura|factuur|documento|avoir|frais courants))( {with_tax}| brutto)*$|^(\w+ )?({total}|amount|montant|importe|bedrag|\w*betrag)( amount| charges| price| cost| value| facture)? {with_tax}$'
  due: '^(?!balance outstanding)((total |net |current )?(amount |balance |payment )?(due|payable|owing|owed|outstanding|to pay|to be (paid|debited))( amount| before| till| upto)?( due date)?|you owe|invoice balance|falliger betrag|(pay|remit)( this amount)?|(new|closing|ending|total|account|current) (account )?balance|(\w+ ){0,2}(a (payer|regler|pagar)|zu zahlen\w*|te (betalen|voldoen)|pagare|do zaplaty|att? betal[ae]|k uhrade)( \w*betrag| \w*summe| bedrag)?|(zahl|zahlungs|rest|offener )betrag|(total )?(montant|somme) (preleve|du|debite)e?)( (upon )?receipt| {with_tax})?$'
  total: '^((grand |overall |order |importe |montant |valor )?{total}( charges?| cost| price| amount| value| general| generale| importe| bedrag)?|(amount|charges) invoiced|final amount|sum total|end(summe|betrag))$'
  # These two also see the whole label, in a table with a row for each line.
  payment: '^(less |total |last |previous |your |ach |card |credit card |wire |check |cheque |bank |online |electronic |automatic |auto |eft |direct debit )*(pre)?payments?( s)?( (and )?(credits|adjustments)| ach| wire| check| cheque| card| visa| mastercard| eft| ref| reference)?{afterwords}|^(less )?(amount |total |we |deposit |advance )?(already )?(paid|received)( to date| on .*| by .*)?$|^thank you for (your )?payment|^(account )?top ?ups?$|^(less )?(prepaid |account )?(balance|deposit|prepayment) applied$|^((an)?zahlung(en|seingang)?|(bereits |reeds )?(bezahlt|betaald)|paiements?|deja (paye|regle)|acomptes?|pagos?|pagado|pagato)\b'
  balance: '^(total )?(((previous|prior|opening|beginning|starting|outstanding|unpaid|remaining|past due|overdue|last) (month s |account |unpaid )?(balance|bill|invoice|statement|amount|charges|dues?|outstanding)( balance| amount| total)?|(balance )?((brought|carried) forward|b f|c f)|balance( forward| fwd| outstanding| remaining| (after|before) .*)?|(\d+ )*(over \d+ )?(days )?(past due|overdue)|arrears|(balance|amount) (due )?(from|of|on) (your |the )?(last|previous|prior) \w+|(solde|saldo|(montant )?(de la )?facture) (precedente?|anterie?u?o?r|reporte|vorige factuur)){afterwords})'
  # The sum of a section, such as "Total usage".
  part: '\b(sub ?)?{total}\b|\bzwischensumme\b|^(amount|montant|importe)\b'

# Where a label also has these words, its tax word does not make it a tax.
not_a_tax: '{fee}|{without_tax}|^{tax} (reg\w*|id\w*|no|nr|number|invoice|exempt\w*|free|point|code)( no| number)?$|{tax} (exempt|free)|\b(non|no|subject to|soumis a|sujet[oa] a) {tax}|^(?!(total )?({tax}|inc|dont|davon|enthalten)).* {with_tax}'
# These words do not show that two labels are about the same charge.
says_nothing: '(sub)?{total}|charges?|and|summary|details?|other|services?|amount|\w'
# The words of a tax that a total includes, as in "of which VAT".
is_included: '\b(inc|incl\w*|inkl\w*|which|dont|compris\w*|enthalten\w*|davon|darin|waarvan|inbegrepen|cui|varav|heraf|tym)\b'
title: '^(\w+ ){0,3}({invoice}|{credit_note})$'
# The title of a page that explains the bill with made-up amounts.
specimen: '^(\w+ )?(how to (read|understand)|understanding|guide to|comment lire|comprendre|so lesen sie|como (leer|entender))\b.{0,25}\b(bill|invoice|statement|factur[ae]|rechnung)$|^(sample|example|specimen) (bill|statement)$'
# A row with these words is no heading of a section.
not_a_section: '\b({invoice}|bill|statement|period|page|inc|ltd|llc|gmbh|limited|corp)\b'
# Words of the languages that write the day before the month.
day_first: '\b(rechnung\w*|facture|fa[ck]?t+ura|factuur\w*|gutschrift|lasku|gstin|abn)\b'

months:
  - 'jan(uary?|vier|v|uari|eiro|ner)?|ene(ro)?|gen(naio)?|stycznia'
  - 'feb(ruary?|rero|ruari|braio|r)?|f[eé]v(rier|r|ereiro)?|lutego'
  - 'mar(ch|s|zo|ts|[cç]o|ca)?|m[aä]rz|maart|mrt|mrz'
  - 'apr(il|ile)?|a[vb]r(il)?|kwietnia'
  - 'ma[yij]|mayo|maio|mei|mag(gio)?|maja'
  - 'jun(e|i|io|ho)?|juin|giu(gno)?|czerwca'
  - 'jul(y|i|io|ho)?|juil(let)?|lug(lio)?|lipca'
  - 'aug(ust|ustus|usti)?|ao[uû]t|ago(sto)?|sierpnia'
  - 'sep(t|tember|ti?embre)?|set(tembre|embro)|wrze[sś]nia'
  - 'o[ck]t(ober|[ou]bre)?|ott(obre)?|outubro|pa[zź]dziernika'
  - 'nov(ember|i?embre|embro)?|listopada'
  - 'd[eé][czs](ember|embre|embro)?|dic(i?embre)?|grudnia'

# The names of a table's columns, without the fillers, and without words that say "with tax" or "before tax".
columns:
  tax: '^(sales |total |montant |importe |kwota |cuota )?{tax}( amount| amt| betrag| bedrag| value)?$'
  credit: '^credits?$'
  unit_price: '^((unit |avg |average |monthly |net |gross |list |vk |e )?(rate|price|tariff?|mrc)( each| per \w+( \w+)?| unit| item| min| minute)?|(unit|avg|average) (cost|charge|amount|fee)|((cost|charge|fee) )?(per \w+|each)|(cost|charge) (min|minute|unit)|[pcr]pm|(einzel|stuck|netto|brutto)?preis( netto| einheit)?|p ?u|(prix|precio|preco|prezzo)( unit\w*)?|tarifa|(stuks?|eenheids)?prijs( per \w+)?|tarief|cena.*|(a )?pris)$'
  amount: '^((net|ext|extended|line|gross|taxable|total) )?(amounts?|amt|charges?|cost|value|worth|price|(sub ?)?{total}|net|netto|gross|brutto|extension|debits?|(zeilen|netto|brutto|gesamt|end)?(betrag|wert)|entgelt|montant|(prix|precio|prezzo|valor) totale?|import[eo]|valor|bedrag|belopp?|wartosc)( total| net| netto| brutto)?$'
  minutes: '^((total |call )?(minutes|mins?|mous?|minuten|minutos)( use)?|(duration|usage|volume|quantity|qty) (minutes|mins?)|(total |call )?(duration|dauer|duree|duracion|duur)( [hms ]+)?)$'
  seconds: '^(total |duration )?(seconds|secs?)$'
  quantity: '^(qty|quantity|units|volume|usage|count|hours|hrs( qty)?|menge|anzahl|quantit[ea]|qte|q ta|qtd|cant(idad)?|quantidade|aantal|antal|ilosc|(no |number |total )?(calls|messages|segments|numbers|items|lines|dips|queries|events|attempts))$'
  unit: '^(unit( measure)?|uom|einheit|unite|eenheid)$'
  destination: '^(destination|dest|country|route|zone|breakout|ziel)s?( name| group)?$'
  description: '^(((item|service|charge|product) )?(description|details?|name)( charges| services?| goods)?|particulars|(line )?items?|products?|services?|activity|title|(artikel)?(beschreibung|bezeichnung)|artikel|leistung|designation|libelle|descri(pcion|zione|cao)|concepto|omschrijving|nazwa.*|beskriv\w+)$'
  line_type: '^((charge|item|service) )?(type|category)$|^line (type|category)$|^section$'
  number: '^(did|ddi|tn|(tele)?phone( number| no)?|(did|service) number|msisdn|number|rufnummer)$'
  period: '^((service|billing|charge|usage) )?(period|dates|date range|zeitraum|periode)$'
  period_start: '^((period |service )?(from|start)( date)?|date from)$'
  period_end: '^((period |service )?(to|end|through|thru)( date)?|date to)$'
  reference: '^(reference|ref)$'

# The labels of an invoice's heading, with their punctuation, each list from the likeliest. A label that starts with ^
# must start its cell.
labels:
  invoice_id:
    - '({invoice}|inv){number}|(n ?[°o]\.?|nr\.?|num\.?|numero?)( de| de la| di| da)? (facture|fa[ck]?t+ur[ay])'
    - '(bill|statement|document|documento|beleg|receipt){number}'
    - '^((your|sales|commercial|vat|ihre|votre|uw) )?{invoice}'
  bare_number: '^(number|nummer|numero|no\.|nr\.|n[°o]\.?|#)'
  credit_note_id: ['{credit_note}{number}|credit{number}', '{credit_note}']
  reference: ['(original|against|for|of|re|to|zur?|sur):? ({invoice})({number})?', '{invoice}{number}']
  issued_on:
    - '({invoice}|inv\.?|{credit_note})[- ]?(date|datum|dato)|date (of|de|de la) (invoice|facture|facturation)|(fecha|data)( de| da| della)? fa[c]?t+ura'
    - '(issue|issued|bill|billing|statement|document) date|date (of issue|issued|of bill|d.emission)|issued( on| at)?|tax (point|date)|(beleg|ausstellungs)[- ]?datum|(fecha|data)( de| di)? (emis+i?[oa]\w*|expedicion|wystawienia)'
    - '({invoice}|bill|{credit_note})( ?\S*\d\S*| \S+ \S*\d\S*)?,? (dated|of|du|vom|van|del|de)'
    - '^(dated?|datum|fecha|data|dato)'
  period:
    - '(usage|traffic|call) (period|dates|month)'
    - '(billing|bill|invoice|service|statement|charge) (period|cycle|month|dates|duration)|period (covered|of service)|(abrechnungs|leistungs|rechnungs)?zeitraum|(factuur)?period[eo]( de factura\w+| facturee| facturado)?'
    - 'period|month( of)?|cycle|(invoice|services?|charges|usage|traffic)( rendered| provided)? (for|from|in)'
  period_start: ['(billing |service |usage |invoice |bill )?(period |cycle )(from|start|begin|beginning|starting)( date)?|(billing|service|usage) (from|start)( date)?', '^((start|from) date|date from|from)']
  period_end: ['(billing |service |usage |invoice |bill )?(period |cycle )(to|end|ending|through)( date)?|(billing|service|usage) (to|end|through)( date)?', '^((end|to) date|date to|to|through|thru|until)']
  currency: ['currency|(all )?(amounts|prices|charges)( are)?( shown| stated)? in|wahrung|devise|valuta|moneda']
# A label after one of these words is of something else.
not_before_a_label: 'previous|prior|last|next|original|due|payment|order|account|customer|contract|po|phone|vat|to|on|against|of|re|prochaine|derniere|precedente|nachste|letzte'
