"""Invented enzymes, written in the layouts of BRENDA, ENZYME and ec2go."""

import json

# EC number: reaction, cofactors, metals
ENZYMES = {
    "1.1.1.1": ("ethanol + NAD+ = ethanal + NADH", [], ["Zn2+"]),
    "1.1.1.2": ("glycerol + NAD+ = glycerone + NADH", [], []),
    "1.1.3.1": ("glucose + O2 = gluconolactone + H2O2", ["FAD"], []),
    "1.1.3.2": ("ethanol + O2 = ethanal + H2O2", ["FAD"], ["Cu2+"]),
    "2.7.1.1": ("ATP + glucose = ADP + glucose 6-phosphate", [], ["Mg2+"]),
    "2.7.1.2": ("ATP + glycerol = ADP + glycerol 3-phosphate", [], ["Mg2+", "Zn2+"]),
    "3.4.1.1": ("Cleavage of peptide bonds", [], ["Zn2+"]),
}


def go(ec):
    return f"GO:{int(ec.replace('.', '')):07d}"


def ec2go(enzymes=ENZYMES):
    numbers = [*enzymes, "1.1.1", "1", "2.7"]
    padded = {ec: ec + ".-" * (3 - ec.count(".")) for ec in numbers}
    return "! a comment\n" + "".join(
        f"EC:{padded[ec]} > GO:activity {ec} ; {go(ec)}\n" for ec in numbers
    )


def enzyme_dat(enzymes=ENZYMES):
    return "CC   A header\n//\n" + "".join(
        f"ID   {ec}\nDE   Enzyme {ec}.\nCA   {reaction.replace('NAD+', 'NAD(+)')}.\n"
        + f"CF   {'; '.join(cofactors + metals)}.\n" * bool(cofactors + metals)
        + "//\n"
        for ec, (reaction, cofactors, metals) in enzymes.items()
    )


def brenda_text():
    return "".join(
        f"ID\t{ec}\n****\n\nRECOMMENDED_NAME\nRN\tEnzyme {ec}\n\nREACTION\nRE\t{reaction}\n"
        + "".join(f"CF\t#1# {name} (#1# tightly\n\tbound <2>) <2>\n" for name in cofactors)
        + "".join(f"ME\t#1,2\n\t3# {name} <1,2>\n" for name in metals)
        + "KM\t#1# 0.5 {unrelated}\n\tmore text <1>\n\n///\n"
        for ec, (reaction, cofactors, metals) in ENZYMES.items()
    )


def brenda_json():
    def listed(values):
        return [{"value": value, "proteins": ["1"], "comment": "x"} for value in values]

    data = {
        ec: {
            "recommended_name": f"Enzyme {ec}",
            "reaction": listed([reaction]),
            "substrates_products": listed(
                ["more = ?", *[f"{reaction} | slow | {{r}}"] * ("=" in reaction)]
            ),
            "cofactor": listed(cofactors),
            "metals_ions": listed(metals),
        }
        for ec, (reaction, cofactors, metals) in ENZYMES.items()
    }
    return json.dumps({"release": "1", "data": {"spontaneous": {}, **data}}, indent=1)
