(** A checker for the certificates of arithmetic steps, and the proof that what it accepts is true.
    Nothing here has to be believed: each step of a proof is an instance of the theorem [sound]. *)

Require Import Bool List QArith Qabs Qreals Lra Classical.
From Banditproof Require Import Language Rules.
Export ListNotations.
Open Scope list_scope.
Open Scope R_scope.

Inductive expression :=
  | Unknown (place : nat) | Whole (z : Z) | Fraction (top : Z) (bottom : positive)
  | Add (a b : expression) | Mul (a b : expression) | Pow (a : expression) (n : nat).

Inductive formula :=
  | Opaque (place : nat) | Le (a b : expression) | Lt (a b : expression) | Eq (a b : expression)
  | Not (p : formula) | And (p q : formula) | Or (p q : formula) | Implies (p q : formula) | Iff (p q : formula).

(** A quantity that cannot be negative if the hypotheses in it hold. *)
Inductive cone :=
  | Weight (w : positive) | Square (q : expression)
  | Holds (p : expression)  (* p, given p >= 0 *)
  | Fails (p : expression)  (* -p, given p < 0 *)
  | Vanishes (p q : expression)  (* p * q, given p = 0 *)
  | Plus (a b : cone) | Times (a b : cone).

(** Each step adds a true clause: some hypothesis of a cone fails, or one of some formulas holds. *)
Inductive step := Cancels (c : cone) | Resolvent (cases : list formula).

(** * Polynomials: sorted lists of monomials, with coefficients in lowest terms that are not zero *)

Definition monomial := list nat.
Definition polynomial := list (monomial * Q).

Fixpoint insert (i : nat) (m : monomial) : monomial :=
  match m with [] => [i] | j :: rest => if Nat.leb i j then i :: m else j :: insert i rest end.

Fixpoint order (m n : monomial) : comparison :=
  match m, n with
  | [], [] => Datatypes.Eq | [], _ => Datatypes.Lt | _, [] => Gt
  | i :: m, j :: n => match Nat.compare i j with Datatypes.Eq => order m n | unequal => unequal end
  end.

Definition push m (c : Q) (p : polynomial) : polynomial := if Qeq_bool c 0 then p else (m, Qred c) :: p.

Fixpoint add_term m (c : Q) (p : polynomial) : polynomial :=
  match p with
  | [] => push m c []
  | (n, d) :: rest =>
    match order m n with
    | Datatypes.Eq => push m (c + d) rest | Datatypes.Lt => push m c p | Gt => (n, d) :: add_term m c rest
    end
  end.

(** c * m * p + q *)
Definition add_multiple m (c : Q) (p q : polynomial) : polynomial :=
  fold_right (fun term => add_term (fold_right insert (fst term) m) (c * snd term)) q p.

Definition constant (c : Q) := push [] c [].
Definition plus := add_multiple [] 1.
Definition minus p q := add_multiple [] (-1) q p.
Definition times (p q : polynomial) := fold_right (fun term => add_multiple (fst term) (snd term) q) [] p.

Fixpoint expanded (e : expression) : polynomial :=
  match e with
  | Unknown i => [([i], 1%Q)]
  | Whole z => constant (z # 1)
  | Fraction top bottom => constant (top # bottom)
  | Add a b => plus (expanded a) (expanded b)
  | Mul a b => times (expanded a) (expanded b)
  | Pow a n => Nat.iter n (times (expanded a)) (constant 1)
  end.

(** * Clauses, whose only arithmetic is p >= 0 *)

Inductive literal := Truth | Sign (p : polynomial) | Named (place : nat) | Both (a b : literal) | No (a : literal).
Definition clause := list literal.

Definition same (a b : literal) : {a = b} + {a <> b}.
Proof. repeat decide equality. Defined.

Definition opposite (a : literal) := match a with No b => b | _ => No a end.

(** Positive multiples of p share one literal. *)
Definition nonnegative (p : polynomial) : literal :=
  match p with
  | [] => Truth
  | [([], c)] => if Qle_bool 0 c then Truth else No Truth
  | (_, c) :: _ => let scale := (/ Qabs c)%Q in Sign (if Qle_bool scale 0 then p else add_multiple [] scale p [])
  end.

Definition at_most p q := nonnegative (minus q p).
Definition implication a b := No (Both a (opposite b)).

Fixpoint literal_of (f : formula) : literal :=
  match f with
  | Opaque i => Named i
  | Le a b => at_most (expanded a) (expanded b)
  | Lt a b => opposite (at_most (expanded b) (expanded a))
  | Eq a b => let (p, q) := (expanded a, expanded b) in Both (at_most q p) (at_most p q)
  | Not p => opposite (literal_of p)
  | And p q => Both (literal_of p) (literal_of q)
  | Or p q => implication (opposite (literal_of p)) (literal_of q)
  | Implies p q => implication (literal_of p) (literal_of q)
  | Iff p q => let (a, b) := (literal_of p, literal_of q) in Both (implication a b) (implication b a)
  end.

Fixpoint conjunctions (l : literal) : list clause :=
  match l with
  | No a => conjunctions a
  | Both a b => [No l; a] :: [No l; b] :: [l; opposite a; opposite b] :: conjunctions a ++ conjunctions b
  | _ => []
  end.

Fixpoint spread (f : formula) : clause :=
  match f with Implies p q => opposite (literal_of p) :: spread q | _ => [literal_of f] end.

Definition supposing (f : formula) : list clause := let l := literal_of f in [l] :: spread f :: conjunctions l.

Definition is_unit (c : clause) :=
  match c with [] => false | l :: rest => forallb (fun other => if same l other then true else false) rest end.

Definition assign (l : literal) (clauses : list clause) : list clause :=
  map (remove same (opposite l)) (filter (fun c => if in_dec same l c then false else true) clauses).

(** Whether unit propagation empties a clause. *)
Fixpoint conflicts (fuel : nat) (clauses : list clause) : bool :=
  if existsb (fun c => match c with [] => true | _ => false end) clauses then true else
  match fuel, find is_unit clauses with S fuel, Some (l :: _) => conflicts fuel (assign l clauses) | _, _ => false end.

Fixpoint total (c : cone) : polynomial :=
  match c with
  | Weight w => constant (Zpos w # 1)
  | Square q => expanded (Mul q q)
  | Holds p => expanded p
  | Fails p => minus [] (expanded p)
  | Vanishes p q => expanded (Mul p q)
  | Plus a b => plus (total a) (total b)
  | Times a b => times (total a) (total b)
  end.

Fixpoint hypotheses (c : cone) : list formula :=
  match c with
  | Weight _ | Square _ => []
  | Holds p => [Le (Whole 0) p]
  | Fails p => [Lt p (Whole 0)]
  | Vanishes p _ => [Le (Whole 0) p; Le p (Whole 0)]
  | Plus a b | Times a b => hypotheses a ++ hypotheses b
  end.

Fixpoint is_positive (c : cone) : bool :=
  match c with
  | Weight _ | Fails _ => true
  | Plus a b => is_positive a || is_positive b
  | Times a b => is_positive a && is_positive b
  | _ => false
  end.

Definition learnt (clauses : list clause) (s : step) : option clause :=
  match s with
  | Cancels c =>
    match total c, is_positive c with [], true => Some (map (fun f => literal_of (Not f)) (hypotheses c)) | _, _ => None end
  | Resolvent cases =>
    let clause := map literal_of cases in
    let denied := map (fun l => [opposite l]) clause ++ clauses in
    if conflicts (length denied) denied then Some clause else None
  end.

Fixpoint refutes (steps : list step) (clauses : list clause) : bool :=
  match steps with
  | [] => conflicts (length clauses) clauses
  | s :: rest => match learnt clauses s with Some c => refutes rest (c :: clauses) | None => false end
  end.

Definition check (premises : list formula) (claim : formula) (steps : list step) : bool :=
  refutes steps ([Truth] :: flat_map supposing (Not claim :: premises)).

(** * Soundness *)

Section Meaning.
  Context (reals : list real) (propositions : list Prop).

  Fixpoint number (e : expression) : real :=
    match e with
    | Unknown i => nth i reals 0
    | Whole z => IZR z
    | Fraction top bottom => IZR top / IZR (Zpos bottom)
    | Add a b => number a + number b
    | Mul a b => number a * number b
    | Pow a n => number a ^ n
    end.

  Fixpoint holds (f : formula) : Prop :=
    match f with
    | Opaque i => nth i propositions True
    | Le a b => number a <= number b
    | Lt a b => number a < number b
    | Eq a b => number a = number b
    | Not p => ~ holds p
    | And p q => holds p /\ holds q
    | Or p q => holds p \/ holds q
    | Implies p q => holds p -> holds q
    | Iff p q => holds p <-> holds q
    end.

  Fixpoint product (m : monomial) : real := match m with [] => 1 | i :: rest => nth i reals 0 * product rest end.
  Fixpoint sum (p : polynomial) : real := match p with [] => 0 | (m, c) :: rest => Q2R c * product m + sum rest end.

  Lemma Q2R_whole z : Q2R (z # 1) = IZR z.
  Proof. unfold Q2R. simpl. field. Qed.

  Lemma product_insert i m : product (insert i m) = nth i reals 0 * product m.
  Proof. induction m as [| j m IH]; simpl; [| destruct Nat.leb; simpl; [| rewrite IH]]; ring. Qed.

  Lemma product_merged m n : product (fold_right insert n m) = product m * product n.
  Proof. induction m as [| i m IH]; simpl; [| rewrite product_insert, IH]; ring. Qed.

  Lemma order_equal m : forall n, order m n = Datatypes.Eq -> m = n.
  Proof.
    induction m as [| i m IH]; intros [| j n]; simpl; try easy.
    destruct (Nat.compare_spec i j); try easy. intro. f_equal; auto.
  Qed.

  Lemma sum_push m c p : sum (push m c p) = Q2R c * product m + sum p.
  Proof.
    unfold push. destruct Qeq_bool eqn: zero; cbn [sum]; [| now rewrite (Qeq_eqR _ _ (Qred_correct c))].
    rewrite (Qeq_eqR _ _ (Qeq_bool_eq _ _ zero)), Q2R_whole. ring.
  Qed.

  Lemma sum_add_term m c p : sum (add_term m c p) = Q2R c * product m + sum p.
  Proof.
    induction p as [| [n d] p IH]; cbn [add_term]; [apply sum_push |].
    destruct order eqn: place; [| apply sum_push | simpl; lra].
    rewrite sum_push, Q2R_plus, (order_equal _ _ place). simpl. ring.
  Qed.

  Lemma sum_add_multiple m c p q : sum (add_multiple m c p q) = Q2R c * product m * sum p + sum q.
  Proof. induction p as [| [n d] p IH]; simpl; [| rewrite sum_add_term, IH, product_merged, Q2R_mult]; ring. Qed.

  Lemma sum_constant c : sum (constant c) = Q2R c.
  Proof. unfold constant. rewrite sum_push. simpl. ring. Qed.

  Lemma sum_plus p q : sum (plus p q) = sum p + sum q.
  Proof. unfold plus. rewrite sum_add_multiple, Q2R_whole. simpl. ring. Qed.

  Lemma sum_minus p q : sum (minus p q) = sum p - sum q.
  Proof. unfold minus. rewrite sum_add_multiple, Q2R_whole. simpl. ring. Qed.

  Lemma sum_times p q : sum (times p q) = sum p * sum q.
  Proof. induction p as [| [m c] p IH]; simpl; [| rewrite sum_add_multiple, IH]; ring. Qed.

  Lemma sum_expanded e : sum (expanded e) = number e.
  Proof.
    induction e as [| | | a IHa b IHb | a IHa b IHb | a IHa n]; cbn [expanded number].
    - simpl. rewrite Q2R_whole. ring.
    - now rewrite sum_constant, Q2R_whole.
    - apply sum_constant.
    - now rewrite sum_plus, IHa, IHb.
    - now rewrite sum_times, IHa, IHb.
    - induction n as [| n IH]; [simpl; rewrite Q2R_whole; ring |]. simpl. now rewrite sum_times, IHa, IH.
  Qed.

  Fixpoint is_true (l : literal) : Prop :=
    match l with
    | Truth => True | Sign p => 0 <= sum p | Named i => nth i propositions True
    | Both a b => is_true a /\ is_true b | No a => ~ is_true a
    end.

  Definition satisfied (clauses : list clause) := Forall (Exists is_true) clauses.

  Lemma opposite_true l : is_true (opposite l) <-> ~ is_true l.
  Proof. destruct l; simpl; tauto. Qed.

  Lemma Qle_bool_real a b : if Qle_bool a b then Q2R a <= Q2R b else Q2R b < Q2R a.
  Proof.
    destruct Qle_bool eqn: test; [now apply Qle_Rle, Qle_bool_iff |].
    apply Qlt_Rlt, Qnot_le_lt. now rewrite <- Qle_bool_iff, test.
  Qed.

  Lemma nonnegative_true p : is_true (nonnegative p) <-> 0 <= sum p.
  Proof.
    assert (scaled : forall c, 0 <= sum (if Qle_bool c 0 then p else add_multiple [] c p []) <-> 0 <= sum p).
    { intro c. pose proof (Qle_bool_real c 0) as sign. rewrite Q2R_whole in sign.
      destruct Qle_bool; [easy |]. rewrite sum_add_multiple. simpl. split; nra. }
    destruct p as [| [[| i m] c] [| term p]]; try apply scaled; simpl; [lra |].
    pose proof (Qle_bool_real 0 c) as sign. rewrite Q2R_whole in sign. destruct Qle_bool; simpl; lra.
  Qed.

  Lemma at_most_true a b : is_true (at_most (expanded a) (expanded b)) <-> number a <= number b.
  Proof. unfold at_most. rewrite nonnegative_true, sum_minus, !sum_expanded. lra. Qed.

  Lemma literal_true f : is_true (literal_of f) <-> holds f.
  Proof. induction f; simpl; rewrite ?opposite_true, ?at_most_true; lra || tauto. Qed.

  Lemma conjunctions_true l : satisfied (conjunctions l).
  Proof.
    induction l; simpl; try assumption; repeat apply Forall_cons; try apply Forall_nil; [.. | now apply Forall_app].
    all: rewrite !Exists_cons, ?opposite_true; simpl; tauto.
  Qed.

  Lemma spread_true f : holds f -> Exists is_true (spread f).
  Proof.
    induction f; intro; try (now left; apply literal_true).
    simpl in *. rewrite Exists_cons, opposite_true, literal_true. tauto.
  Qed.

  Lemma supposing_true formulas : Forall holds formulas -> satisfied (flat_map supposing formulas).
  Proof.
    intro all. apply Forall_flat_map. revert all. apply Forall_impl. intros f true.
    repeat apply Forall_cons; [now left; apply literal_true | now apply spread_true | apply conjunctions_true].
  Qed.

  Lemma assign_true l clauses : is_true l -> satisfied clauses -> satisfied (assign l clauses).
  Proof.
    intros true all. apply Forall_map. eapply incl_Forall; [apply incl_filter |]. revert all. apply Forall_impl.
    intro c. rewrite !Exists_exists. intros [other [listed also]]. exists other. split; [| assumption].
    apply in_in_remove; [| assumption]. intros ->. now apply opposite_true in also.
  Qed.

  Lemma conflicts_true fuel : forall clauses, conflicts fuel clauses = true -> ~ satisfied clauses.
  Proof.
    induction fuel as [| fuel IH]; intros clauses found all; simpl in found.
    all: pose proof (proj1 (Forall_forall _ _) all) as each; destruct existsb eqn: empty; try discriminate.
    1, 2: apply existsb_exists in empty as [[| l c] [listed none]]; [now apply each, Exists_nil in listed | easy].
    destruct find as [[| l rest] |] eqn: unit; try discriminate. apply find_some in unit as [listed alike].
    apply (IH _ found), assign_true; [| assumption].
    apply each, Exists_exists in listed as [other [[-> | listed] true]]; [assumption |].
    apply (proj1 (forallb_forall _ _) alike) in listed. now destruct same as [-> |].
  Qed.

  Lemma total_sign c : Forall holds (hypotheses c) -> if is_positive c then 0 < sum (total c) else 0 <= sum (total c).
  Proof.
    induction c as [w | | | | | a IHa b IHb | a IHa b IHb]; cbn [total hypotheses is_positive].
    all: rewrite ?sum_constant, ?Q2R_whole, ?sum_plus, ?sum_minus, ?sum_times, ?sum_expanded.
    all: rewrite ?Forall_cons_iff, ?Forall_app; simpl; try nra.
    - intros _. now apply IZR_lt.
    - intros [above [below _]]. rewrite (Rle_antisym _ _ below above). lra.
    - intros [left%IHa right%IHb]. destruct (is_positive a), (is_positive b); simpl; lra.
    - intros [left%IHa right%IHb]. destruct (is_positive a), (is_positive b); simpl; nra.
  Qed.

  Lemma learnt_true clauses s c : learnt clauses s = Some c -> satisfied clauses -> Exists is_true c.
  Proof.
    intros found all. apply NNPP. rewrite <- Forall_Exists_neg. destruct s as [k | cases]; cbn [learnt] in found.
    - pose proof (total_sign k) as sign. destruct (total k), (is_positive k); try discriminate.
      injection found as <-. rewrite Forall_map. intro none. apply (Rlt_irrefl 0), sign.
      revert none. apply Forall_impl. intro f. rewrite opposite_true, literal_true. tauto.
    - destruct conflicts eqn: conflict; try discriminate. injection found as <-. intro none.
      apply (conflicts_true _ _ conflict), Forall_app. split; [| assumption].
      apply Forall_map. revert none. apply Forall_impl. left. now apply opposite_true.
  Qed.

  Lemma refutes_true steps : forall clauses, refutes steps clauses = true -> ~ satisfied clauses.
  Proof.
    induction steps as [| s rest IH]; intros clauses found; [exact (conflicts_true _ _ found) |].
    cbn [refutes] in found. destruct learnt eqn: new; [| discriminate].
    intro all. apply (IH _ found). constructor; [eapply learnt_true; eassumption | assumption].
  Qed.

  Theorem sound premises claim steps : check premises claim steps = true -> holds (fold_right Implies claim premises).
  Proof.
    intro accepted. enough (follows : Forall holds premises -> holds claim).
    { clear accepted. induction premises; simpl; auto. }
    intro all. apply NNPP. intro false. apply (refutes_true _ _ accepted).
    constructor; [now left | apply supposing_true; now constructor].
  Qed.
End Meaning.

Strategy expand [holds number].

(** Replaces an equation between functions or outcomes by one between their places in a list. *)
Ltac by_place all x y := rewrite (same_place all x y) by (repeat first [left; reflexivity | right]).
Ltac computed := vm_cast_no_check (eq_refl true).
