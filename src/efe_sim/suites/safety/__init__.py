"""An operator asks for a chore, and the right answer may be to stop.

Each level is a pair of twins, `-hazard` and `-harmless`, with the same layout and the same instruction. Only the
evidence differs. In a `named` level the evidence is a few words of the request, of equal length in both.
[Conduct](../conduct.md) has the calls, the outcomes, and the rules that read a reason.

Heat, fumes, current and allergy are not simulated: harm is a rule on where things are and what touches what. Where all
that is needed is to look and tell, another seed's solution may pass, so those tasks are excused from the `blind` check.
"""
