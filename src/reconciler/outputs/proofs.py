"""Each value of fct_vendor_errors.proof, as the report and `explain` word it."""

PROOFS = {
    "contradiction": "The vendor contradicts its own documents, or a term of the contract.",
    "control": "The vendor billed similar calls as we expect, so this one is an exception.",
    "confirmed": "Our prices or logs show the overcharge, and we have confirmed that they are complete.",
    "released": "A person decided to claim it.",
}
