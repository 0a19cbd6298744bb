"""GO's evidence code for each class of the Evidence and Conclusion Ontology that GO's files use.

From ECO's `gaf-eco-mapping-derived.txt`, which is in the public domain.
"""

_NUMBERS = {
    "EXP": [269, 6033, 6054],
    "IDA": [
        314, 5579, 5580, 5589, 5590, 5592, 5595, 5597, 5601, 5801, 6003, 6004, 6005, 6006, 6013,
        6015, 6021, 6023, 6025, 6027, 6029, 6031, 6035, 6037, 6039, 6041, 6042, 6044, 6046, 6048,
        6061, 6062, 6064, 6067, *range(7684, 7705), *range(7707, 7728),
    ],
    "IPI": [353, 5805, 6007, 6008, 6009, 6011, 6030, *range(6074, 6091), 7706],
    "IMP": [315, 1224, 1225, *range(6049, 6053), 6063],
    "IGI": [316, *range(6091, 6098)],
    "IEP": [270, 279],
    "HTP": [6056, 6059],
    "HDA": [7005],
    "HMP": [7001],
    "HGI": [7003],
    "HEP": [7007],
    "IBA": [318],
    "IBD": [319],
    "IKR": [320],
    "IRD": [321],
    "ISS": [250],
    "ISO": [266],
    "ISA": [247, 30, 31, 32],
    "ISM": [255, 257, 260, 262, 264],
    "IGC": [317, 354],
    "RCA": [245],
    "TAS": [304],
    "NAS": [303],
    "IC": [305, 306],
    "ND": [307],
    "IEA": [
        501, 53, 209, 210, 211, 213, 248, 249, 251, 254, 256, 258, 259, 261, 263, 265, 313, 322,
        323, 363, 364, 366, 7322, 7669, 7826, 7827, 7828, 7829,
    ],
}  # fmt: skip
GO_CODES = {f"ECO:{number:07d}": code for code, numbers in _NUMBERS.items() for number in numbers}
